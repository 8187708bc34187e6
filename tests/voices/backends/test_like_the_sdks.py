"""Our requests beside those that the makers' own SDKs make."""

import json
import os

import anthropic
import openai
import pytest

from tests.support.home import write
from tests.voices.backends.contract import ANSWER, PROMPT, STRING, Asker, object_of
from tui.base.settings import Model

SCHEMA = object_of(
    say={**STRING, "maxLength": 9, "description": "Short"},
    outcome={**STRING, "enum": ["done", "stuck"]},
    items={"type": "array", "maxItems": 3, "items": object_of(maxLength={"anyOf": [STRING, {"type": "null"}]})},
)


def anthropic_asks():
    anthropic.Anthropic().messages.create(
        model="some-model",
        system=PROMPT.system,
        messages=[{"role": "user", "content": PROMPT.user}],
        output_config={"format": {"type": "json_schema", "schema": anthropic.transform_schema(SCHEMA)}},
        max_tokens=8192,
        stream=True,
    ).close()


def openai_asks():
    openai.OpenAI().chat.completions.create(
        model="some-model",
        messages=[{"role": "system", "content": PROMPT.system}, {"role": "user", "content": PROMPT.user}],
        response_format={"type": "json_schema", "json_schema": {"name": "reply", "schema": SCHEMA, "strict": True}},
        max_tokens=8192,
        stream=True,
        stream_options={"include_usage": True},
    ).close()


async def both_requests(server, backend):
    server.replies = [ANSWER, ANSWER]
    {"anthropic": anthropic_asks, "openai": openai_asks}[backend]()
    await Asker(Model(backend=backend, name="some-model")).ask(PROMPT._replace(schema=SCHEMA))
    about_the_client = ("x-stainless", "user-agent", "content-length")
    return [
        (
            each.path,
            each.body,
            {name: text for name, text in each.headers.items() if not name.startswith(about_the_client)},
        )
        for each in server.requests
    ]


@pytest.mark.parametrize("backend", ["anthropic", "openai"])
async def test_with_a_key_and_the_other_variables(server, backend):
    os.environ.update(OPENAI_ORG_ID="org", OPENAI_PROJECT_ID="project")
    os.environ[f"{backend.upper()}_CUSTOM_HEADERS"] = "X-One: a: b\n\nX-Two:2 "
    theirs, ours = await both_requests(server, backend)
    assert ours == theirs


async def test_with_a_token_in_place_of_the_key(server):
    os.environ["ANTHROPIC_AUTH_TOKEN"] = os.environ.pop("ANTHROPIC_API_KEY")
    theirs, ours = await both_requests(server, "anthropic")
    assert ours == theirs


async def test_with_a_profile_and_no_key(server, home):
    del os.environ["ANTHROPIC_API_KEY"]
    profile = {"authentication": {"type": "user_oauth"}, "workspace_id": "mine"}
    write(home / ".config/anthropic/configs/default.json", json.dumps(profile))
    secret = write(home / ".config/anthropic/credentials/default.json", json.dumps({"access_token": "made-up"}))
    secret.chmod(0o600)
    theirs, ours = await both_requests(server, "anthropic")
    assert ours == theirs
    assert ours[2]["authorization"] == "Bearer made-up"
    secret.write_text("{}")
    assert "cannot sign in with your profile" in await Asker(Model(backend="anthropic")).problem()
