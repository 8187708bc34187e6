# ruff: noqa: F811
import pytest

from tests.support.cowork import background, by_hand, id_in, model, new, outcome, project  # noqa: F401
from tests.support.fake_claude import install_fake_claude
from tests.support.home import configure, eventually, itako, write
from tests.support.model_server import Reply


def test_only_run_asks_a_model_and_we_write_its_result_beside_any_earlier_one(project, model):
    path = new("Check the cache")
    draft = write(project / f"ops/active/cowork-result-{id_in(path)}.md", "A worker's draft")
    itako("cowork", "wait", "--timeout", "0", status=124)
    assert model.requests == []
    model.replies = ["status: cancelled\nAll good."]
    printed = itako("cowork", "run").stdout
    assert printed.startswith("COMPLETED") and printed.endswith("-2.md\nstatus: cancelled\nAll good.\n")
    assert draft.read_text() == "A worker's draft"
    assert set(model.requests[0].tools) == {"Read", "Glob", "Grep"}
    assert "already ended" in itako("cowork", "run", status=1).stderr
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Reply("bad key", status=401), "bad key"), ("", "no answer"), (Reply(fault="hang"), "time limit")],
)
def test_a_run_that_goes_wrong_fails_the_request_with_the_cause(project, model, reply, cause):
    path = new("Task")
    model.replies = [reply]
    minutes = "0.005" if cause == "time limit" else "5"
    assert cause in itako("cowork", "run", "--timeout", minutes, status=3).stdout
    assert "\nstatus: failed\n" in path.read_text()


def test_a_second_run_is_refused_and_a_stopped_one_leaves_the_request_pending(project, model, background):
    path = new("Task")
    before = path.read_bytes()
    model.replies = [Reply(fault="hang")]
    run = background("run")
    eventually(lambda: model.requests)
    assert "being run already" in itako("cowork", "run", status=1).stderr
    assert "\nstatus: in_progress\n" in path.read_text()
    run.terminate()
    outcome(run, 143)
    assert path.read_bytes() == before
    eventually(lambda: model.requests[0].abandoned)


def test_a_request_replaced_during_a_run_does_not_get_its_answer(project, model):
    new("Task")
    replacement = "---\nid: other\nstatus: pending\n---\n# Other\n"
    path = project / "ops/active/cowork-pending.md"
    model.replies = lambda _: write(path, replacement) and "The answer"
    assert "another request" in itako("cowork", "run", status=1).stderr
    assert path.read_text() == replacement


@pytest.mark.parametrize(
    ("version", "settings", "cause"), [("1.0.0", "", "older"), ("2.1.358", '"project"', "exclude")]
)
def test_a_run_that_may_not_start_changes_nothing(project, home, model, version, settings, cause):
    install_fake_claude(home / "bin", version)
    configure(f"[ledger]\nexclude = [{settings}]")
    before = by_hand(project).read_bytes()
    assert cause in itako("cowork", "run", status=1).stderr
    assert ((project / "ops/active/cowork-pending.md").read_bytes(), model.requests) == (before, [])
