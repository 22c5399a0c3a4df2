"""The client against stand-ins that behave as Ollama's and Anthropic's endpoints are documented to."""

import base64
import contextlib
import json
import random
from types import SimpleNamespace

import pytest
from PIL import Image

from cat.link.asking import in_halves
from cat.link.records.assistant import Judgements
from cat.model import context
from cat.model.client import Client
from cat.model.errors import ModelError, TooLongError, UnansweredError
from cat.model.settings import ModelSettings
from cat.review import prompts
from cat.review.views import Views
from rungs.limits import Limits
from tests.builders.endpoint import Endpoint

ANSWERS = '{"answers": [{"number": 0, "probability": 0.5}]}'


@pytest.fixture
def connect(tmp_path):
    """`behave(request)` gives a whole reply, or the words of a 400."""
    with contextlib.ExitStack() as stack:

        def client_of(behave):
            def respond(handler):
                reply = behave(endpoint.requests[-1])
                handler.send(400 if isinstance(reply, str) else 200, {}, json.dumps(reply))

            endpoint = stack.enter_context(Endpoint(faults=[respond] * 300))
            client = Client(ModelSettings(endpoint.url, "stand-in"), tmp_path / "cache")
            return stack.enter_context(contextlib.closing(client)), endpoint

        yield client_of


def reply(content, finish_reason="stop", prompt_tokens=None, **more):
    choice = {"message": {"content": content, **more}, "finish_reason": finish_reason}
    return {"choices": [choice], "usage": {"prompt_tokens": prompt_tokens, "total_tokens": 1}}


@pytest.mark.parametrize(("window", "kept"), [(2048, 2048), (4096, 2050), (3333, 3333), (2048, None)])
@pytest.mark.parametrize("sentences", [720, 3000])
def test_a_summary_rests_only_on_text_that_the_model_saw(connect, window, kept, sentences):
    seen = []

    def behave(request):
        words = " ".join(message["content"] for message in request["messages"]).split()
        if len(words) > window:
            return reply("Blind.", prompt_tokens=kept) if kept else "the request exceeds the available context size"
        seen.extend(words)
        return reply("Seen.", prompt_tokens=len(words) * 5 // 4 + 7)

    text = " ".join(f"The tide rose by {number} inches." for number in range(sentences))
    target = SimpleNamespace(length="a sentence")
    task = SimpleNamespace(text=text, title="Tides", target=target, rejected=None, block="b", source_hash="h")
    assert prompts.summary(connect(behave)[0], task, "").text == "Seen."
    assert set(text.split()) <= set(seen) and "Blind." not in seen


def test_a_context_too_small_for_anything_is_said_to_be(connect):
    with pytest.raises(TooLongError, match="OLLAMA_CONTEXT_LENGTH"):
        connect(lambda request: reply("Blind.", prompt_tokens=130))[0].chat("Say it so. " * 100, "Short.")


@pytest.mark.parametrize(
    ("text", "tokens"), [("The tide rose. " * 400, 1601), ("潮水上涨了" * 400, 1190), ("-" * 9000, 150)]
)
def test_a_true_count_is_not_taken_for_a_cut(text, tokens):
    assert not context.was_cut(text, tokens)


@pytest.mark.parametrize("thought", [{"content": "", "reasoning": "Hm."}, {"content": "<think>Hm."}])
def test_a_thinking_model_is_given_room_once_and_for_all(connect, thought):
    def behave(request):
        if "reasoning_effort" in request:
            return 'invalid reasoning value: "none"'
        return (
            reply("<think>Hm.</think>Yes.")
            if request["max_tokens"] > 3000
            else reply(finish_reason="length", **thought)
        )

    client, endpoint = connect(behave)
    assert [client.chat("Say.", text) for text in "ab"] == ["Yes.", "Yes."] and len(endpoint.requests) == 4


def test_an_endpoint_that_wants_a_strict_schema_and_no_temperature(connect):
    def behave(request):
        wanted = request["response_format"]["json_schema"]
        if "temperature" in request:
            return "`temperature` is deprecated for this model."
        inner = wanted["schema"]["$defs"]["Judgement"]
        assert wanted["strict"] and wanted["schema"]["additionalProperties"] is inner["additionalProperties"] is False
        assert "maximum" not in inner["properties"]["probability"]
        return reply(ANSWERS)

    client, endpoint = connect(behave)
    assert [client.chat_json("Judge.", text, Judgements).answers[0].probability for text in "ab"] == [0.5, 0.5]
    assert len(endpoint.requests) == 3


@pytest.mark.parametrize("refuses", [False, True])
def test_the_prompt_itself_asks_for_json(connect, refuses):
    def behave(request):
        if refuses and "response_format" in request:
            return "This response_format type is unavailable now"
        asked = '"probability"' in request["messages"][0]["content"]
        return reply(f"Here it is:\n```json\n{ANSWERS}\n```\nAnything else?" if asked else "They match.")

    assert connect(behave)[0].chat_json("Judge.", "a", Judgements).answers[0].number == 0


def test_a_model_that_never_gives_json_does_not_spend_the_budget(connect):
    client, endpoint = connect(lambda request: reply("They match."))
    with pytest.raises(ModelError, match="in a row"):
        list(in_halves(range(200), lambda some: [client.chat_json("Judge.", str(some), Judgements)], []))
    assert len(endpoint.requests) == 10


def test_a_photograph_is_sent_within_five_megabytes(connect, tmp_path):
    Image.frombytes("RGB", (1500, 1200), random.Random(0).randbytes(5_400_000)).save(tmp_path / "a.jpg", quality=60)
    client, endpoint = connect(lambda request: reply('{"saw": "Sand.", "role": "figure", "text": "Sand."}'))
    fields = dict.fromkeys(("title", "shows", "entry", "image", "source_hash"), "x")
    with Views(Limits()) as views:
        prompts.picture(
            views, client, SimpleNamespace(file=tmp_path / "a.jpg", captions=[], rejected=None, **fields), ""
        )
    head, data = endpoint.requests[0]["messages"][1]["content"][1]["image_url"]["url"].split(",")
    assert head == "data:image/jpeg;base64" and len(data) < 5_000_000 and base64.b64decode(data[:4]) == b"\xff\xd8\xff"


def test_a_text_that_leaves_no_room_for_its_summary_is_sent_in_parts(connect):
    """llama.cpp takes a prompt that just fits, and stops the answer where the context ends."""

    def behave(request):
        asked = request["messages"][-1]["content"]
        if len(asked) > 3000:
            return reply("The tide", "length") | {"usage": {"completion_tokens": 2, "total_tokens": 1024}}
        return reply("It rose." if "Summarise the text above" in asked else asked)

    target = SimpleNamespace(length="a sentence")
    text = "The tide rose by an inch. " * 150
    task = SimpleNamespace(text=text, title="Tides", target=target, rejected=None, block="b", source_hash="h")
    assert prompts.summary(connect(behave)[0], task, "").text == "It rose."


def test_what_a_server_does_not_support_is_asked_once_and_said_in_its_words(tmp_path):
    body = json.dumps({"error": {"code": 500, "message": "image input is not supported", "type": "server_error"}})
    with Endpoint(faults=[lambda handler: handler.send(500, {}, body)] * 5) as endpoint:
        client = Client(ModelSettings(endpoint.url, "stand-in"), tmp_path)
        with contextlib.closing(client), pytest.raises(UnansweredError, match=r"500 \(image input is not supported\)"):
            client.chat("Describe.", "A picture.")
    assert len(endpoint.requests) == 1
