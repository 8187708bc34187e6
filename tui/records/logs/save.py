"""Writing logs: private to the user, whole or not at all, and never over another."""

import os
import re
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

import msgspec

from tui.base.files import FILE_LIMIT, free_name, locked, make_private_folder, too_big, write_atomic
from tui.base.masking import masked
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem
from tui.base.project import Project
from tui.base.words import tr
from tui.records.logs.read import logs_folder, owner_note

_STAMPS = {"timestamp": "%m%d_%H%M", "date": "%Y%m%d", "time": "%H%M", "datetime": "%Y%m%d%H%M%S"}


def save_log(pattern: str, text: str, project: Project, now: datetime) -> Path:
    """Save `text` word for word, and return where. A bare file name goes to the project's log folder."""
    folder = logs_folder(project)
    values = {name: now.astimezone().strftime(form) for name, form in _STAMPS.items()} | {"logdir": str(folder)}
    name = re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), os.path.expanduser(pattern))
    wanted = Path(os.path.abspath(name if os.sep in name else folder / name))
    if name.endswith(os.sep) or wanted == folder or os.path.isdir(wanted):
        example = "{logdir}/{timestamp}-topic.md"
        raise file_problem(
            wanted, tr(f"a folder; name a file, like {example}", f"フォルダです。{example} のように指定してください")
        )
    if pattern.startswith("{logdir}") and not wanted.is_relative_to(folder):
        raise file_problem(
            wanted, tr("outside the log folder; leave out `..`", "ログフォルダの外です。`..` を外してください")
        )
    return _create(wanted, text, project.main if wanted.parent == folder else None)


def save_report(
    agent_type: str, agent_id: str, report: str, project: Project, now: datetime, *, chart: bool = False
) -> Path:
    """File a subagent's report under its type, with its project in the front matter and always with a title.

    Say `chart` when the agent read the chart: then only the user is shown the report.
    """
    fields = {"project": str(project.main), "agent": agent_type, "agent_id": agent_id}
    front = "".join(f"{key}: {msgspec.json.encode(_encodable(value)).decode()}\n" for key, value in fields.items())
    front += "chart: true\n" * chart
    report = masked(report).strip()
    title = "" if re.match(r"#{1,6} ", report) else f"# {one_line(report.splitlines()[0], 80)}\n\n"
    kind = re.sub(r"[^\w-]+", "-", agent_type)[:50].strip("-") or "agent"
    short_id = re.sub(r"[^A-Za-z0-9]", "", agent_id)[:8] or "report"
    name = f"{now.astimezone().strftime(_STAMPS['timestamp'])}-{kind}-{short_id}.md"
    return _create(logs_folder(project) / name, f"---\n{front}---\n{title}{report}\n")


def _encodable(text: str) -> str:
    return re.sub("[\ud800-\udfff\0]", "\ufffd", text)


def _create(wanted: Path, text: str, owner: Path | None = None) -> Path:
    data = _encodable(text).encode()
    if len(data) > FILE_LIMIT:
        raise too_big(wanted, FILE_LIMIT)
    folder = make_private_folder(wanted.parent)
    with ExitStack() as held:
        with suppress(Problem):  # A hook cannot wait for a lock that is stuck, and the log must not be lost.
            held.enter_context(locked(folder))
        while True:
            path = free_name(wanted)
            if owner:  # First, so that the log is never seen without it.
                with suppress(Problem):
                    make_private_folder(owner_note(path).parent)
                    write_atomic(owner_note(path), os.fsencode(owner), private=True)
            # Other tools take no lock, and one may have taken the name while we wrote.
            if write_atomic(path, data, private=True, still=lambda: not os.path.lexists(path)):  # noqa: B023
                return path
