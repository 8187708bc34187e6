"""State as format version 1 left it."""

import json

import pytest

from tests.support.charts import ENGLISH, Sitting, at, bodies, chart_of, make_root, text_of
from tests.support.home import configure, write
from tui.base import places
from tui.base.problem import Problem
from tui.companion.checkin.commands import Back

ASKED = ["2026-08-10(Mon) 09:00 set:", "Look over payroll.py"]
MEMO = ["2026-08-10(Mon) 11:00 noted:", "Meeting at three"]


def answers(step, **given):
    return {"step": step, "asked": ASKED, "theirs": ASKED, "editing": 0, "asked_for_candidates": False} | given


def turn(before, said, choice=None):
    offered = {"label": "Done", "move": "outcome", "value": "done", "project": "", "from_model": False}
    return {"answers": before, "question": {"text": "Well?", "choices": [offered]}, "said": said, "choice": choice}


@pytest.fixture
def root(home):
    root = make_root(ENGLISH.replace("Write the login tests", ASKED[1]).replace("the runbook", "the prefixes"))
    write(root / "chart-archive.md", "### Memos\n- 2026-08-01 09:00 noted:\n  fix\n")
    state, acme = places.root_state(root), str(home / "acme")
    write(state / "borrowed.json", json.dumps({ASKED[1]: acme, "fix": acme}))
    write(
        state / "journal.json",
        json.dumps({"marks": {"2026-08-10T13:00:00": "asked"}, "waiting": at("13:00").isoformat()}),
    )
    reported = answers("next", account="half of them pass")
    proposals = [
        {"kind": "outcome", "text": "partly"},
        {"kind": "candidate", "text": "Tidy the logs", "replaces": None},
    ]
    decided = reported | {"step": "confirm", "action": "Mend the rest", "park": True, "proposals": proposals}
    check_in = {
        "at": at("13:00").isoformat(),
        "answers": decided | {"step": "sort", "loose": "call Ben"},
        "question": {"text": "And that?"},
        "turns": [
            turn(answers("progress"), "half of them pass"),
            turn(reported, "Mend the rest"),
            turn(decided, "call Ben"),
        ],
        "memos": [MEMO],
        "stale_memos": [],
    }
    write(state / "check-in.json", json.dumps({"check_in": check_in, "aside": None, "saved": None}))
    return root


def test_a_half_done_check_in_resumes_with_every_word(root):
    user = Sitting(root, "13:30")
    user.pick("Add it as a note")
    assert "Changed meanwhile" not in user.details
    user.answer("1")
    chart = chart_of(root)
    assert next(chart.history())[:3] == (ASKED[1], "partly", "half of them pass\ncall Ben")
    assert (chart.next_action.body, chart.memos) == ("Mend the rest", ())
    assert bodies(chart, "candidates") == ["Tidy the logs", ASKED[1], "Mend the prefixes"]


def test_it_can_be_stepped_back_to_its_first_question(root):
    user = Sitting(root, "13:30")
    assert [user.do(Back()).returned for _ in range(3)] == ["call Ben", "Mend the rest", "half of them pass"]
    assert user.labels[0] == "Done"


def test_borrowed_words_become_marks_in_the_chart_and_the_archive(root):
    before = text_of(root)
    Sitting(root)
    assert text_of(root).replace(" <!-- itako:from ~/acme -->", "", 1) == before
    assert chart_of(root).next_action.projects == chart_of(root, "chart-archive.md").memos[0].projects == ("~/acme",)
    assert not (places.root_state(root) / "borrowed.json").exists()


def test_no_model_is_asked_until_the_marks_could_be_written(root, server):
    configure('[model]\nbackend = "anthropic"')
    (root / "chart.md").chmod(0o444)
    with pytest.raises(Problem, match="permission denied"):
        Sitting(root, "13:30").answer("what now?")
    assert server.requests == [] and (places.root_state(root) / "borrowed.json").exists()
