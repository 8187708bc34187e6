"""What `doctor` and the app say about the agents' hooks and histories."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from tui.agents import failures, setups
from tui.agents.adapters import ADAPTERS, found_adapters
from tui.agents.install import skills
from tui.agents.install.checks import HOOKS, RUN_INSTALL, out_of_date
from tui.agents.install.commands import words_of
from tui.agents.program import Unsupported
from tui.agents.refresh import refresh
from tui.base import clock, places
from tui.base.findings import Finding
from tui.base.problem import Problem, tilde
from tui.base.settings import Settings
from tui.base.words import count, tr
from tui.index.sessions import unreadable_histories


def findings() -> list[Finding]:
    outcomes = setups.for_each(found_adapters(), lambda adapter: list(adapter.setup().findings()))
    found: list[Finding] = []
    for adapter, outcome in outcomes.items():
        if isinstance(outcome, Problem):
            outcome = [Finding("note" if isinstance(outcome, Unsupported) else "fault", str(HOOKS), str(outcome))]
        found += (_named(each, adapter.label) if len(outcomes) > 1 else each for each in outcome)
    with suppress(Problem):
        wired = any(each.reads_shared_skills and each.setup().hook_commands() for each in outcomes)
        found += [out_of_date()] if wired and not skills.installation(setups.shared_skills()).is_empty else []
    clear = tr(
        f"mend the cause; this clears after a day, or delete {tilde(failures.path())}",
        f"原因を直してください。1日たつか {tilde(failures.path())} を消すと表示されなくなります",
    )
    return [*found, *_ledger_folder(), *(Finding("fault", str(HOOKS), x, clear) for x in failures.recent(clock.now()))]


def _named(finding: Finding, label: str) -> Finding:
    return finding if finding.detail.startswith(label) else finding._replace(detail=f"{label}: {finding.detail}")


def history_findings(settings: Settings, now: datetime) -> Iterator[Finding]:
    subject = tr("histories", "履歴")
    yield from (Finding("fault", subject, str(problem)) for problem in refresh(settings, now, seconds=3).problems[:5])
    for agent, paths in unreadable_histories().items():
        label = ADAPTERS[agent].label if agent in ADAPTERS else agent
        detail = tr(
            f"nothing could be read from {count(len(paths), 'file')} of {label}, such as {tilde(paths[0])}",
            f"{label} の {len(paths)} 個のファイル ({tilde(paths[0])} など) から何も読み取れません",
        )
        remedy = tr("its format may be newer; upgrade itako-tui", "形式が新しいようです。itako-tui を更新してください")
        yield Finding("note", subject, detail, remedy)


def hook_problems(now: datetime) -> list[str]:
    """For the app, so it runs nothing. A hook whose Python has gone cannot note a failure itself."""
    gone = set()
    for adapter in ADAPTERS.values():
        with suppress(Problem):
            programs = (words[0] for words in map(words_of, adapter.setup().hook_commands()) if words)
            gone |= {(adapter.label, path) for path in programs if os.path.isabs(path) and not os.path.exists(path)}
    lines = (
        tr(
            f"{label}'s hooks record nothing, since {tilde(path)} has gone; {RUN_INSTALL}",
            f"{tilde(path)} がないため、{label} のフックは何も記録していません。{RUN_INSTALL}",
        )
        for label, path in sorted(gone)
    )
    return [*lines, *failures.recent(now)]


def _ledger_folder() -> Iterator[Finding]:
    folder = places.ledger_folder()
    nearest = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)
    if not (os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK)):
        yield Finding(
            "fault",
            tr("ledger", "台帳"),
            tr(f"{tilde(nearest)} is not a folder that you can write to", f"{tilde(nearest)} に書き込めません"),
            tr("mend its permissions, or set CLAUDE_LEDGER_DIR", "権限を直すか、CLAUDE_LEDGER_DIR を設定してください"),
        )
