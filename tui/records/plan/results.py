"""The outcomes of verify commands, kept in the state folder."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tui.base import places
from tui.base.state import StateFile
from tui.records.plan.model import Plan


class VerifyResult(Struct, frozen=True):
    command: str
    at: datetime
    status: int | None
    """The exit status; None when the time limit ended it."""
    seconds: float
    commit: str
    """Empty outside git, and before the first commit."""

    @property
    def passed(self) -> bool:
        return self.status == 0


class _Results(Struct, frozen=True):
    last: VerifyResult | None = None
    verified: tuple[str, ...] | None = None
    strict: bool = False
    """False in a file from when commands ran in plain `bash -e`."""


def results_folder() -> Path:
    return places.state_folder() / "verify"


def _file(plan: Path) -> StateFile[_Results]:
    return StateFile(results_folder() / f"{places.folder_key(plan)}.json", _Results)


def last_result(plan: Plan) -> VerifyResult | None:
    """None also when the plan now names another command: the old result says nothing of that one."""
    last = _file(plan.path).read().last
    return replace(last, command=plan.verify) if last and last.command == plan.whole.verify else None


def is_doubtful(plan: Plan, result: VerifyResult) -> bool:
    """Whether it is a pass that the same run might not get today."""
    if not result.passed or _file(plan.path).read().strict:
        return False
    from tui.records.plan.strict import could_hide_failure

    return could_hide_failure(plan.whole.verify)


def verified_items(plan: Plan) -> tuple[str, ...] | None:
    """The keys of the items that were ticked at the last pass; None if there has been none."""
    return _file(plan.path).read().verified


def record_result(plan: Plan, result: VerifyResult) -> None:
    ticked = tuple(plan.whole.ticked())
    _file(plan.path).update(lambda old: _Results(result, ticked if result.passed else old.verified, strict=True))


def record_verified(plan: Plan, key: str) -> None:
    """Count an item among those of the pass that it was ticked for."""
    _file(plan.path).update(lambda old: replace(old, verified=(*(old.verified or ()), key)))
