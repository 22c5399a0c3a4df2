"""The model client against a stand-in server that misbehaves."""

import contextlib
import json
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import pytest

from cat.api import Cat
from cat.errors import CatError
from cat.model import transport
from cat.model.client import Client
from cat.model.errors import BudgetSpentError, ModelError, UnansweredError
from cat.model.settings import ModelSettings, configured
from cat.workspace import Workspace
from tests.builders.endpoint import Endpoint


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are noted instead of taken."""
    noted = []
    monkeypatch.setattr(transport, "time", SimpleNamespace(sleep=noted.append, monotonic=time.monotonic))
    return noted


@pytest.fixture
def connect(tmp_path, waits):
    with contextlib.ExitStack() as stack:

        def client_of(*faults, **settings):
            endpoint = stack.enter_context(Endpoint(faults=faults))
            client = Client(ModelSettings(endpoint.url, "stand-in", **settings), tmp_path / "cache")
            return stack.enter_context(contextlib.closing(client)), endpoint

        yield client_of


def chat_reply(content, finish_reason="stop"):
    return 200, {}, json.dumps({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]})


def test_retries_wait_as_long_as_the_server_asks(connect, waits):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    faults = (429, {"Retry-After": 7}, ""), (503, {"Retry-After": later}, ""), (502, {}, ""), lambda handler: None
    client, _ = connect(*faults)
    assert client.chat("Say.", "Something.") == "A stand-in's answer."
    assert (waits[0], waits[2:], client.spent.requests) == (7, [2, 4], 1) and 30 < waits[1] <= 100


def test_a_wait_of_hours_is_reported_not_taken(connect, waits):
    with pytest.raises(ModelError, match="asks for 7200 s"):
        connect((429, {"Retry-After": 7200}, ""))[0].chat("Say.", "Something.")
    assert waits == []


def test_an_answer_that_trickles_in_times_out(connect):
    def trickle(handler):
        handler.send_response(200)
        handler.end_headers()
        while True:
            handler.wfile.write(b" ")
            time.sleep(0.02)

    with pytest.raises(ModelError, match="gave no answer"):
        connect(trickle, timeout_seconds=0.2, retries=0)[0].chat("Say.", "Something.")


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ((400, {}, "too long"), UnansweredError),
        (chat_reply("Half a sent", "length"), UnansweredError),
        (chat_reply(None), UnansweredError),
        ((200, {}, "<html>"), ModelError),
        ((307, {"Location": "/elsewhere"}, ""), ModelError),
    ],
)
def test_a_useless_answer_is_neither_returned_nor_cached(connect, fault, error):
    client, endpoint = connect(fault)
    with pytest.raises(error):
        client.chat("Say.", "Something.")
    assert client.chat("Say.", "Something.") == "A stand-in's answer." and len(endpoint.requests) == 2


@pytest.mark.parametrize("budget", [{"max_requests": 1}, {"max_tokens": 100}])
def test_cached_answers_cost_none_of_the_budget(connect, budget):
    client, endpoint = connect(**budget)
    assert client.chat("Say.", "One.") == client.chat("Say.", "One.")
    with pytest.raises(BudgetSpentError):
        client.chat("Say.", "Two.")
    assert len(endpoint.requests) == 1


def test_a_model_that_names_its_limit_otherwise_is_asked_its_way(connect):
    client, endpoint = connect((400, {}, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."))
    assert client.chat("Say.", "Something.") == "A stand-in's answer."
    assert endpoint.requests[1].keys() == {"model", "messages", "max_completion_tokens"}


def test_embeddings_come_back_in_order(connect):
    client, endpoint = connect()
    assert [vector[0] for vector in client.embed(["x" * n for n in range(100)])] == list(range(100))
    assert len(endpoint.requests) == 2


def test_the_key_is_sent_and_never_shown_or_kept(connect, monkeypatch, tmp_path):
    monkeypatch.setenv("CAT_MODEL_KEY", "made-up-key")
    client, endpoint = connect((401, {}, "made-up-key is wrong"))
    with pytest.raises(ModelError, match=r"\[key\] is wrong"):
        client.chat("Say.", "Something.")
    client.chat("Say.", "Something.")
    assert endpoint.headers[1]["Authorization"] == "Bearer made-up-key"
    assert [b"made-up-key" in path.read_bytes() for path in (tmp_path / "cache").iterdir()] == [False]


def test_settings_come_from_flags_over_the_file(tmp_path):
    assert configured(Workspace(tmp_path), name="x") is None
    (tmp_path / "cat.toml").write_text('[model]\nendpoint = "http://localhost:1/"\nname = "filed"\n')
    Cat(tmp_path).approve(Cat(tmp_path).unapproved())
    settings = configured(Workspace(tmp_path), name="given", max_requests=None)
    assert (settings.endpoint, settings.name, settings.max_requests) == ("http://localhost:1/v1", "given", 200)
    for endpoint in ("http://me:secret@localhost/v1", "http://localhost/v1?key=secret", "secret"):
        with pytest.raises(CatError) as refusal:
            configured(Workspace(tmp_path), endpoint=endpoint)
        assert "secret" not in str(refusal.value)
