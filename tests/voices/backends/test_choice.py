import os
import subprocess
import sys
from typing import get_args

import pytest

from tests.voices.backends.contract import ANSWER, Asker
from tui.base.settings import BackendName, Model, Settings
from tui.voices.backends import BACKENDS, available_backends, doctor


def test_back_end_is_available_with_its_command_key_or_server(home):
    os.environ["PATH"] = str(home)
    assert available_backends() == []
    assert "openai" in available_backends(Model(base_url="http://localhost:11434/v1"))
    os.environ["ANTHROPIC_API_KEY"] = "made-up"
    assert available_backends() == ["anthropic"]


def test_every_name_that_the_settings_take_is_in_the_table():
    assert tuple(BACKENDS) == get_args(BackendName)


def test_a_whole_request_imports_no_sdk(server):
    server.replies = lambda _: {"status": "ok"}
    script = (
        "import sys; from tui.base.settings import *; from tui.voices.backends.doctor import findings;"
        "print(*[findings(Settings(model=Model(backend=name)))[0].level for name in ('anthropic', 'openai')],"
        "*sys.modules.keys() & {'anthropic', 'openai', 'pydantic'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "ok ok\n"


def test_listing_and_opening_import_no_client_and_send_nothing(server):
    script = (
        "import sys; from tui.base.settings import Model; from tui.voices.backends import *;"
        "print(len([open_backend(Model(backend=name), '') for name in available_backends()]),"
        "*sys.modules.keys() & {'anthropic', 'openai', 'httpx2', 'pydantic'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "3\n"
    assert server.requests == []


@pytest.mark.parametrize(
    ("backend", "name", "persona", "sent"),
    [
        ("claude-code", "", "Opus", "opus"),
        ("claude-code", "", "inherit", "default"),
        ("claude-code", "", "gpt-5", "default"),
        ("claude-code", "haiku", "opus", "haiku"),
        ("anthropic", "", "opus", "claude-opus-"),
        ("anthropic", "", "inherit", "claude-sonnet-"),
        ("anthropic", "", "claude-haiku-4-5", "claude-haiku-4-5"),
        ("anthropic", "haiku", "opus", "claude-haiku-"),
        ("openai", "small", "opus", "small"),
    ],
)
async def test_setting_wins_and_the_personas_model_counts_only_where_it_is_known(server, backend, name, persona, sent):
    server.replies = [ANSWER]
    async with Asker(Model(backend=backend, name=name), persona) as asker:
        await asker.ask()
    assert server.requests[0].body["model"].startswith(sent)


def test_doctor_sends_nothing_for_the_built_in_voice_and_names_the_alternatives(server):
    [finding] = doctor.findings(Settings())
    assert (finding.level, server.requests) == ("note", [])
    assert "claude-code / anthropic / openai" in finding.remedy
