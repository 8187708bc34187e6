import sys
from collections.abc import Callable, Iterable

import click

from tui.base import clock
from tui.base.findings import Finding
from tui.base.problem import Problem, system_problem, tilde
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import table
from tui.cli.setting_checks import checks
from tui.companion import doctor
from tui.companion.notices import notify


@click.command("doctor")
@pass_invocation
def command(invocation: Invocation) -> None:
    """Check the set-up: it sends a test notice, runs the hook, and asks the chosen model one tiny question."""
    from tui.agents import doctor as hooks
    from tui.base.places import settings_file
    from tui.voices.backends import doctor as model

    def settings() -> list[Finding]:
        for check in checks(invocation.known_root).values():
            check(invocation.settings)
        return [Finding("ok", tr("settings", "設定"), tilde(settings_file()))]

    found = _tried(tr("settings", "設定"), settings)
    chosen = invocation.settings_or_defaults()
    root = invocation.known_root
    found += _tried(tr("chart", "カルテ"), lambda: doctor.chart(root))
    found += _tried(tr("schedule", "予定"), lambda: doctor.schedule(root, chosen, clock.now()))
    found += _tried(tr("state", "状態"), doctor.state)
    found += _tried(tr("notices", "通知"), lambda: notify.findings(chosen))
    found += _tried(tr("hooks", "フック"), hooks.findings)
    found += _tried(tr("histories", "履歴"), lambda: hooks.history_findings(chosen, clock.now()))
    found += _tried(tr("model", "モデル"), lambda: model.findings(chosen))
    levels = {"ok": "ok", "note": tr("note", "参考"), "fault": tr("FAULT", "問題")}
    rows = [(levels[each.level], each.subject, tr("; ", "。").join(filter(None, each[2:]))) for each in found]
    table(("", tr("what", "項目"), tr("found", "結果")), rows)
    sys.exit(any(each.level == "fault" for each in found))


def _tried(subject: str, check: Callable[[], Iterable[Finding]]) -> list[Finding]:
    try:
        return list(check())
    except Problem as problem:
        return [Finding("fault", subject, str(problem))]
    except OSError as error:
        return [Finding("fault", subject, str(system_problem(error)))]
