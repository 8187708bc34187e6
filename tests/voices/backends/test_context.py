"""Fitting the prompt to a self-run server. The pages are as each server gives them, less what we do not read."""

import json

import pytest

from tests.support.model_server import Reply
from tests.voices.backends.contract import ANSWER, PROMPT, Asker
from tui.base.settings import Model, Settings
from tui.voices.backends import PromptCut, doctor

MODEL = Model(backend="openai", name="Qwen3")


def ollama(tokens=4096):
    """Another program has the model loaded with a larger context, until a request loads it with the default."""
    loaded = [{"name": "other:latest", "context_length": 999}, {"name": "qwen3:latest", "context_length": 65536}]

    def load(raw):
        assert not json.loads(raw).get("prompt")
        loaded[1]["context_length"] = tokens
        return {"done_reason": "load"}

    return {"/api/ps": {"models": loaded}, "/api/generate": load}


def lm_studio(*models):
    unknown = {"error": "Unexpected endpoint or method. Returning 200 anyway"}
    return {"/api/ps": unknown, "/props": unknown, "/api/v0/models": {"data": list(models)}}


def loaded(name, tokens, kind="llm"):
    return {"id": name, "type": kind, "state": "loaded", "max_context_length": 131072, "loaded_context_length": tokens}


def of_size(size):
    return PROMPT._replace(system="", user="x" * size)


@pytest.mark.parametrize(
    ("pages", "tokens"),
    [
        (ollama(), 4096),
        ({"/api/ps": {"models": [{"name": "qwen3:latest"}]}}, 4096),
        ({"/api/ps": {"models": []}}, None),
        ({"/props": {"default_generation_settings": {"n_ctx": 8192}}}, 8192),
        (lm_studio(loaded("other", 2048), loaded("Qwen3", 12000)), 12000),
        (lm_studio(loaded("nomic", 512, "embeddings"), loaded("other", 6000)), 6000),
        (lm_studio({"id": "Qwen3", "state": "not-loaded", "max_context_length": 131072}), 4096),
        ({}, None),
        (
            {
                "/api/ps": {"models": [7]},
                "/props": {"default_generation_settings": {"n_ctx": "x"}},
                "/api/v0/models": [],
            },
            None,
        ),
    ],
    ids=["ollama", "old ollama", "cloud", "llama.cpp", "lm studio", "any name", "not loaded", "other", "nonsense"],
)
async def test_context_is_the_one_that_the_model_is_loaded_with(server, pages, tokens):
    server.pages = pages
    backend = Asker(MODEL).backend
    assert await backend.context_tokens() == tokens
    room = await backend.prompt_room()
    assert tokens < room < 3 * tokens if tokens else room is None
    assert server.requests == []


async def test_server_is_asked_once_for_each_check_in_and_not_before_an_answer(server):
    server.pages, backend = ollama(), Asker(MODEL).backend
    await backend.warm()
    await backend.prepare(PROMPT.system, PROMPT.schema)
    assert server.looked_at == []
    small = await backend.prompt_room()
    server.pages = ollama(32768)
    assert await backend.prompt_room() == small
    await backend.rest()
    assert await backend.prompt_room() == 8 * small


async def test_server_that_is_down_has_no_known_context(server):
    server.shutdown()
    server.server_close()
    assert await Asker(MODEL).backend.prompt_room() is None


@pytest.mark.parametrize("counted", [4096, 4095, 2050, 2051])
async def test_reply_to_a_cut_prompt_is_dropped_and_the_next_prompt_is_shorter(server, counted):
    server.pages, asker = ollama(), Asker(MODEL)
    server.replies = [Reply(value=ANSWER, input_tokens=counted)]
    room = await asker.backend.prompt_room()
    with pytest.raises(PromptCut, match="did not fit the model's context of 4,096 tokens"):
        await asker.ask(of_size(room))
    assert await asker.backend.prompt_room() < 0.6 * room


@pytest.mark.parametrize("bytes_per_token", [2, 3.5])
async def test_room_follows_what_the_server_counts(server, bytes_per_token):
    server.pages, asker = ollama(), Asker(MODEL)
    room = await asker.backend.prompt_room()
    server.replies = [Reply(value=ANSWER, input_tokens=int(room / bytes_per_token))]
    await asker.ask(of_size(room))
    assert 2500 < await asker.backend.prompt_room() / bytes_per_token < 3100


@pytest.mark.parametrize(
    "said",
    [
        "request (9560 tokens) exceeds the available context size (4096 tokens), try increasing it",
        "However, the model is loaded with context length of only 4096 tokens, which is not enough.",
    ],
)
async def test_server_of_unknown_context_gets_less_after_it_has_refused(server, said):
    server.replies, asker = [Reply(said, status=400)], Asker(MODEL)
    with pytest.raises(PromptCut, match="4096 tokens"):
        await asker.ask(of_size(20_000))
    assert await asker.backend.prompt_room() == 10_000


@pytest.mark.parametrize(("tokens", "level"), [(2048, "fault"), (4096, "note"), (16384, "ok")])
def test_doctor_tells_the_context_and_how_to_raise_a_small_one(server, tokens, level):
    server.pages, server.replies = ollama(tokens), [{"status": "ok"}]
    _, context = doctor.findings(Settings(model=MODEL))
    assert (context.level, context.detail.split()[0]) == (level, f"{tokens:,}")
    assert ("OLLAMA_CONTEXT_LENGTH" in context.remedy) == (level != "ok")
