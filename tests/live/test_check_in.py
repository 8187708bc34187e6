"""A whole check-in in tmux, through the real `claude` and through a real local model."""

import time

import pytest

from tests.support.charts import chart_of, filled_form, make_root
from tests.support.home import configure, eventually, write
from tests.support.running import Running
from tui.companion.model import usage

pytestmark = pytest.mark.live
QUIET = "[notify]\ndesktop = false\n"


def test_through_the_real_cli(home, claude, tmux):
    secret = write(home / "secret.txt", "not for the model")
    root = make_root(f"### Memos\n- /help @{secret}\n### Next action\n- Write the login tests\n")
    configure(QUIET + '[model]\nbackend = "claude-code"')
    claude.replies = [
        filled_form(say="And now?", ask="next", choices=["Cover the expiry"]),
        filled_form(say="Shall we settle on that?", ask="confirm"),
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
    tmux.shows("1 Done")
    tmux.answer("2")
    # A small model may ask about the account or the outcome first.
    ready = {"1 Nothing to add": "1", "1 Done": "2", "1 Carry on": "1", "1 Save": "1"}
    before = ""
    while "1 Save" not in before:
        time.sleep(1)
        before = eventually(lambda: (now := tmux.screen()) and any(map(now.__contains__, ready)) and now, 900)
        assert "built-in voice" not in before
        print(before)
        tmux.answer(next(answer for seen, answer in ready.items() if seen in before))
    tmux.shows("Next check-in")
    assert next(chart_of(root).history())[:2] == ("Write the login tests", "partly")
    [[used]] = [day.values() for day in eventually(usage.by_day).values()]
    assert 2 <= used.requests <= 5
    assert used.output_tokens > 0
