"""A whole check-in in tmux, through the real `claude` and through a real local model."""

import pytest

from tests.support.charts import chart_of, make_root
from tests.support.home import configure, eventually, write
from tests.support.running import Running
from tui.companion.model import usage

pytestmark = pytest.mark.live
QUIET = "[notify]\ndesktop = false\n"


def test_through_the_real_cli(home, claude, tmux):
    secret = write(home / "secret.txt", "not for the model")
    root = make_root(f"### Memos\n- /help @{secret}\n### Next action\n- Write the login tests\n")
    configure(QUIET + '[model]\nbackend = "claude-code"')
    rest = {"wants_candidates": False, "look_up": "", "proposals": [], "next_actions": ["Cover the expiry"]}
    closing = dict.fromkeys(("action", "farewell", "opener", "opener_done", "opener_partly", "opener_stuck"), "")
    claude.replies = [
        rest | {"say": "And now?", "follow_up": False, "outcome": "unknown", "summary": ""},
        rest | closing | {"say": "Shall we settle on that?", "undecided": False},
    ]
    Running(tmux, root, "13:00")
    for seen in ("1 Done", "1 Cover the expiry", "1 Save"):
        tmux.shows(seen, 90)
        assert "built-in voice" not in tmux.screen()
        tmux.answer("1")
    tmux.shows("Next check-in")
    assert chart_of(root).next_action.body == "Cover the expiry"
    assert [request.size < 30_000 for request in claude.requests] == [True, True]
    assert not any(b"not for the model" in request.raw for request in claude.requests)
    assert not list(home.glob(".claude/projects/*/*.jsonl"))


def test_through_a_real_local_model(ollama, tmux):
    root = make_root()
    configure(
        QUIET + f'[model]\nbackend = "openai"\nname = "{ollama.name}"\nbase_url = "{ollama.base_url}"\ntimeout = 300'
    )
    Running(tmux, root, "13:00", size=(140, 50))
    for seen, answer in (("1 Done", "2"), ("1 Carry on", "1"), ("1 Save", "1")):
        tmux.shows(seen, 900)
        assert "built-in voice" not in tmux.screen()
        print(tmux.screen())
        tmux.answer(answer)
    tmux.shows("Next check-in")
    assert next(chart_of(root).history())[:2] == ("Write the login tests", "partly")
    [[used]] = [day.values() for day in eventually(usage.by_day).values()]
    assert 2 <= used.requests <= 3
    assert used.output_tokens > 0
