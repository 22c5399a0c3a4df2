"""Search by meaning, with a tiny BERT that has been given one opinion."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from cat.api import Cat, CatError
from tests.builders.libraries import notes

WIDTH = 4


def fond_of(word, folder):
    """Its one layer averages the tokens, and it scores a pair by how much of `word` is in that."""
    folder.mkdir()
    tokenizer = Tokenizer(models.WordLevel({"?": 0, word: 1}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {"model_type": "bert", "hidden_size": WIDTH, "num_attention_heads": 2, "num_hidden_layers": 1}
    (folder / "config.json").write_text(json.dumps(config))
    layer, same, nothing = "bert.encoder.layer.0", np.eye(WIDTH), np.zeros((WIDTH, WIDTH))
    linear = {f"{layer}.{name}": nothing for name in ("attention.self.query", "attention.self.key", "output.dense")}
    linear |= {
        f"{layer}.{name}": same for name in ("attention.self.value", "attention.output.dense", "intermediate.dense")
    }
    linear |= {"bert.pooler.dense": same, "classifier": np.array([[900, 0, 0, 0]])}
    weights = {f"{name}.weight": matrix for name, matrix in linear.items()}
    weights |= {f"{name}.bias": np.zeros(len(matrix)) for name, matrix in linear.items()}
    for name in ("bert.embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    tables = {"word": [[0, 0, 1, -1], [1, -1, 0, 0]], "position": np.zeros((512, WIDTH)), "token_type": nothing}
    weights |= {f"bert.embeddings.{name}_embeddings.weight": table for name, table in tables.items()}
    save_file({name: np.array(value, np.float32) for name, value in weights.items()}, folder / "model.safetensors")
    return str(folder)


def test_a_named_model_orders_the_hits_and_none_is_used_otherwise(ws, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(ws / "cache"))
    notes(ws, birds="# Birds\n\n## One\n\nA gull saw a gull.\n\n## Two\n\nA gull once flew over the long estuary.\n")
    cat = Cat(ws.root)
    assert [hit.heading for hit in cat.search("gull")] == ["One", "Two"]
    assert [hit.heading for hit in cat.search("gull", 1, model=fond_of("estuary", ws / "model"))] == ["Two"]
    with pytest.raises(CatError, match=r"has no config\.json"):
        cat.search("gull", model=str(ws / "notes"))
    assert (
        "name a model" in ws.run("library:search", "gull", "--by-meaning", code=1, env={"CAT_SEARCH_MODEL": ""}).stderr
    )
