"""Where the HTTP back ends send the text and the key, and what they say about a set-up that cannot work."""

import json
import os
import sys

import httpx2
import pytest

from tests.support.model_server import KEY, ModelServer, Reply
from tests.voices.backends.contract import ANSWER, PROMPT, STRING, Asker, object_of
from tui.base.settings import Model
from tui.voices.backends import open_backend

both = pytest.mark.parametrize("backend", ["anthropic", "openai"])


@pytest.fixture
def other():
    with ModelServer() as server:
        yield server


def asker(backend, **settings):
    return Asker(Model(backend=backend, **{"name": "some-model", **settings}))


@both
async def test_server_that_only_the_settings_name_gets_nothing_from_the_environment(server, other, backend):
    os.environ.update(OPENAI_ORG_ID=KEY, OPENAI_CUSTOM_HEADERS=f"X-Token: {KEY}", ANTHROPIC_CUSTOM_HEADERS=f"X: {KEY}")
    other.replies = [ANSWER, Reply(status=401)]
    assert await asker(backend, base_url=other.openai_url).ask() == ANSWER
    assert KEY not in str(other.requests[0].headers)
    assert f"only if {backend.upper()}_BASE_URL names it" in await asker(backend, base_url=other.url).problem()
    assert server.requests == []


@both
async def test_server_that_the_environment_names_too_gets_the_key(server, backend):
    server.replies = [ANSWER]
    await asker(backend, base_url=server.url).ask()
    assert KEY in str(server.requests[0].headers)


@both
async def test_password_in_the_address_is_sent_and_never_shown(other, backend):
    other.replies = [Reply(status=401)]
    asking = asker(backend, base_url=other.url.replace("//", "//me:opensesame@"))
    assert "opensesame" not in await asking.problem() + asking.backend.destination
    assert other.requests[0].headers["authorization"].startswith("Basic ")


@both
async def test_redirect_is_not_followed(server, other, backend):
    server.replies = [Reply(status=307, headers=[("Location", f"{other.url}/v1/messages")])]
    assert "307" in await asker(backend).problem()
    assert other.requests == []


@both
async def test_text_for_this_machine_goes_through_no_proxy(server, other, backend):
    os.environ.update(HTTP_PROXY=other.url, ALL_PROXY=other.url)
    server.replies = [ANSWER]
    assert await asker(backend).ask() == ANSWER


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1 "])
async def test_address_works_as_people_write_it_and_needs_no_key(other, ending):
    other.replies = [ANSWER]
    assert await asker("openai", base_url=other.url + ending).ask() == ANSWER


@both
@pytest.mark.parametrize("address", ["localhost:11434", "ftp://localhost", "http://", "http://[", "http://localhost:x"])
async def test_what_is_no_address_is_named_and_does_not_fall_back_to_another_server(server, backend, address):
    assert "`base_url` is not an address" in await asker(backend, base_url=address).problem()
    assert server.requests == []


async def test_missing_key_is_named(server):
    del os.environ["ANTHROPIC_API_KEY"]
    assert "no API key; set ANTHROPIC_API_KEY" in await asker("anthropic").problem()


@both
@pytest.mark.parametrize("stray", ["\r", "\u3000"])
async def test_key_with_a_stray_character_is_named_and_not_shown(server, backend, stray):
    os.environ[f"{backend.upper()}_API_KEY"] += stray
    assert "_API_KEY holds a line break or a character" in await asker(backend).problem()


@both
async def test_missing_extra_says_how_to_install_it_from_the_source(server, backend, monkeypatch):
    monkeypatch.setitem(sys.modules, "httpx2", None)
    monkeypatch.delitem(sys.modules, "tui.voices.backends.connection", raising=False)
    asking = asker(backend)
    await asking.backend.prepare(PROMPT.system, PROMPT.schema)
    assert f"pip install '.[{backend}]'" in await asking.problem()
    assert asking.usage == []


async def test_local_server_never_gets_the_personas_model_and_may_ask_for_a_name(server):
    server.replies = [Reply("model not found", status=404)]
    assert "check `name`" in await Asker(Model(backend="openai"), "opus").problem()
    assert server.requests.pop().body["model"] != "opus"


@both
async def test_slow_reply_that_keeps_coming_outlasts_the_timeout(server, backend):
    server.replies = [Reply(value=ANSWER, piece=1, pause=0.025)]
    assert await asker(backend, timeout=1.5).ask() == ANSWER


@both
async def test_endless_line_is_refused_before_it_is_parsed(server, backend):
    server.replies = [Reply("x" * 17_000_000, status=500)]
    assert "length limit" in await asker(backend).problem()


@both
@pytest.mark.parametrize("page", [{"choices": [{"message": {"content": "{}"}}]}, "a login page"])
async def test_answer_that_is_no_stream_is_refused(other, backend, page):
    other.pages = dict.fromkeys(("/x/v1/messages", "/x/v1/chat/completions"), page)
    assert "not the JSON" in await asker(backend, base_url=f"{other.url}/x/v1").problem()


@pytest.mark.parametrize(
    ("host", "limit"),
    [
        ("api.openai.com", "max_completion_tokens"),
        ("eu.api.openai.com", "max_completion_tokens"),
        ("mine.openai.azure.com", "max_completion_tokens"),
        ("mine.services.ai.azure.com", "max_completion_tokens"),
        ("box.example", "max_tokens"),
    ],
)
async def test_length_limit_has_the_name_that_the_host_takes(server, monkeypatch, host, limit):
    send = httpx2.AsyncHTTPTransport.handle_async_request

    def to_our_server(transport, request):
        request.url = httpx2.URL(server.url + request.url.path)
        return send(transport, request)

    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", to_our_server)
    server.replies = [ANSWER]
    asking = asker("openai", base_url=f"https://{host}/v1")
    await asking.ask()
    assert server.requests[0].body.keys() & {"max_tokens", "max_completion_tokens"} == {limit}
    assert (await asking.backend.prompt_room(), server.looked_at) == (None, [])


async def test_object_that_lands_in_the_reasoning_is_the_answer_only_without_content(server):
    musing = 'Perhaps {"say": "no"}?'
    server.replies = [Reply(reasoning=json.dumps(ANSWER)), Reply(reasoning='{"say": "no"}', value=ANSWER)]
    server.replies += [Reply(reasoning=musing)]
    asking = asker("openai")
    assert await asking.ask() == await asking.ask() == ANSWER
    assert "not the JSON" in await asking.problem()


async def test_thinking_aloud_before_the_object_is_not_the_answer(server):
    server.replies = ['<think>Perhaps {"say": "no"}?</think>\n{"say": "yes"}']
    asking = asker("openai")
    assert await asking.ask() == {"say": "yes"}
    assert "no" not in str(asking.previews)


@pytest.mark.parametrize("raw", ['{"say": "\\ud83c"}', '{"say": NaN}', "", "null"])
async def test_json_that_could_not_be_shown_or_saved_is_refused(server, raw):
    server.replies = [Reply(value=raw)]
    assert "not the JSON" in await asker("openai").problem()


async def test_anthropic_is_sent_no_schema_keyword_that_it_refuses(server):
    server.replies = [ANSWER]
    await asker("anthropic").ask(PROMPT._replace(schema=object_of(say={**STRING, "maxLength": 9})))
    assert "maxLength" not in server.requests[0].schema["properties"]["say"]


async def test_mistake_in_the_callers_preview_is_not_blamed_on_the_model(server):
    server.replies = [ANSWER]
    with pytest.raises(KeyError):
        await asker("openai").backend.ask(PROMPT, lambda preview: preview["absent"], lambda _: None)


@pytest.mark.parametrize(
    ("backend", "address", "destination"),
    [
        ("anthropic", "", "Anthropic (api.anthropic.com)"),
        ("openai", "", "OpenAI (api.openai.com)"),
        ("openai", "http://localhost:11434/v1", "the server at localhost:11434, on this machine"),
        ("openai", "http://box.example:8080", "the server at box.example:8080, unencrypted"),
        ("openai", "https://api.openai.com@box.example/v1", "the server at box.example"),
    ],
)
def test_destination_says_who_receives_the_text(backend, address, destination):
    assert open_backend(Model(backend=backend, base_url=address), "").destination == destination
