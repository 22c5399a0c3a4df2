"""A BERT cross-encoder's published weights as an ONNX graph in 8 bits, with no need of PyTorch."""

import logging
import shutil
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from safetensors import SafetensorError
from safetensors.numpy import load_file

from cat.errors import CatError
from cat.files import load_json

FILES = ("config.json", "tokenizer.json", "model.safetensors")
INPUTS = ("word", "position", "token_type")
OPSET, IR_VERSION = 20, 9
"""The first with Gelu."""
SUGGESTED = "cross-encoder/ms-marco-MiniLM-L6-v2"


class _Config(msgspec.Struct):
    model_type: str = ""
    hidden_act: str = "gelu"
    hidden_size: int = 768
    num_attention_heads: int = 12
    num_hidden_layers: int = 12
    layer_norm_eps: float = 1e-12


def convert(model: str, out: Path) -> None:
    """Write model.onnx and tokenizer.json into a new folder."""
    config_file, tokenizer, weights_file = _files(model)
    config = load_json(config_file, _Config)
    try:
        weights = load_file(weights_file)
    except (SafetensorError, TypeError) as error:
        raise CatError(f"{weights_file} cannot be read ({error}); download it again, or try {SUGGESTED}") from None
    if (config.model_type, config.hidden_act, len(weights.get("classifier.bias", ()))) != ("bert", "gelu", 1):
        raise CatError(f"{model} is not a BERT cross-encoder with one output; try {SUGGESTED}")
    out.mkdir()
    onnx.save(_Graph(config, weights).model(), whole := out / "whole.onnx")
    # The quantiser advises on the root logger, of steps that a graph like ours does not need.
    logging.disable(logging.WARNING)
    try:
        quantize_dynamic(
            whole, out / "model.onnx", op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
        )
    finally:
        logging.disable(logging.NOTSET)
    whole.unlink()
    shutil.copyfile(tokenizer, out / "tokenizer.json")


def _files(model: str) -> list[Path]:
    if Path(model).is_dir() or model.startswith((".", "/", "~")):
        if missing := [name for name in FILES if not Path(model, name).is_file()]:
            raise CatError(f"{model} has no {missing[0]}; name a model's folder, or a model such as {SUGGESTED}")
        return [Path(model, name) for name in FILES]
    from huggingface_hub import hf_hub_download

    try:
        return [Path(hf_hub_download(model, name)) for name in FILES]
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CatError(
            f"{model} could not be fetched ({cause}); check its name, or name a folder that holds it"
        ) from None


class _Graph:
    """For one pair of texts at a time, so that nothing is padded or masked. Methods take and give tensors' names."""

    def __init__(self, config: _Config, weights: dict[str, Any]) -> None:
        self._config, self._weights = config, {name: value.astype(np.float32) for name, value in weights.items()}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        word, position, token_type = (
            self._op("Gather", self._weights[f"bert.embeddings.{name}_embeddings.weight"], name) for name in INPUTS
        )
        state = self._normalised(self._op("Add", word, position), token_type, "bert.embeddings")
        for number in range(self._config.num_hidden_layers):
            state = self._layer(state, f"bert.encoder.layer.{number}")
        pooled = self._op("Tanh", self._linear(self._op("Gather", state, np.array([0])), "bert.pooler.dense"))
        output = helper.make_tensor_value_info(self._linear(pooled, "classifier"), TensorProto.FLOAT, [1, 1])
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["tokens"]) for name in INPUTS]
        graph = helper.make_graph(self._nodes, "cross-encoder", inputs, [output], self._constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)

    def _layer(self, state: str, name: str) -> str:
        attended = self._linear(self._attention(state, f"{name}.attention.self"), f"{name}.attention.output.dense")
        state = self._normalised(state, attended, f"{name}.attention.output")
        inner = self._op("Gelu", self._linear(state, f"{name}.intermediate.dense"))
        return self._normalised(state, self._linear(inner, f"{name}.output.dense"), f"{name}.output")

    def _attention(self, state: str, name: str) -> str:
        width, heads = self._config.hidden_size, self._config.num_attention_heads

        def by_head(part: str, *order: int) -> str:
            split = self._op("Reshape", self._linear(state, f"{name}.{part}"), np.array([-1, heads, width // heads]))
            return self._op("Transpose", split, perm=order)

        query = self._op("Mul", by_head("query", 1, 0, 2), np.array((width // heads) ** -0.5, np.float32))
        shares = self._op("Softmax", self._op("MatMul", query, by_head("key", 1, 2, 0)), axis=-1)
        mixed = self._op("Transpose", self._op("MatMul", shares, by_head("value", 1, 0, 2)), perm=(1, 0, 2))
        return self._op("Reshape", mixed, np.array([-1, width]))

    def _linear(self, state: str, name: str) -> str:
        return self._op(
            "Add", self._op("MatMul", state, self._weights[f"{name}.weight"].T), self._weights[f"{name}.bias"]
        )

    def _normalised(self, state: str, added: str, name: str) -> str:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self._op(
            "LayerNormalization", self._op("Add", state, added), scale, bias, epsilon=self._config.layer_norm_eps
        )

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        self._nodes.append(helper.make_node(kind, names, [output := f"node{len(self._nodes)}"], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return self._constants[-1].name
