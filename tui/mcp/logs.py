"""The tools for the project's logs."""

import os
import re
from itertools import islice
from pathlib import Path

from tui.base import clock
from tui.base.files import read_text
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.insight.log_owners import ProjectLogs
from tui.mcp.caller import Caller
from tui.mcp.confinement import lies_in
from tui.mcp.parts import part_of
from tui.mcp.tools import ListLogs, ReadLog, SaveLog
from tui.records import logs

# Instructions written for `logs save` give its pattern.
_NAME = re.compile(r"(?:\{logdir\}/)?(?:\{timestamp\}-)?(\w[\w .+-]{0,79}?)(?:\.md)?")


def save_log(caller: Caller, given: SaveLog) -> str:
    if not (name := _NAME.fullmatch(given.name.strip())):
        raise Problem(
            tr(
                "`name` is no path: give up to 80 letters, digits and hyphens, such as reviewer-auth",
                "`name` はパスではありません。reviewer-auth のように、文字、数字、ハイフンで80字以内にしてください",
            )
        )
    if not given.text.strip():
        raise Problem(tr("`text` is empty, so nothing was saved", "`text` が空のため、何も保存しませんでした"))
    return str(logs.save_log(f"{{timestamp}}-{logs.unstamped(name[1])}.md", given.text, caller.project, clock.now()))


def read_log(caller: Caller, given: ReadLog) -> str:
    own, name = ProjectLogs(caller.scope), given.name.replace("\0", "").strip()
    if not _is_in(own, own.folder / os.path.expanduser(name)) or not _is_in(own, path := own.find(name)):
        cause = tr(
            "not among this project's logs; `list_logs` gives them",
            "このプロジェクトのログではありません。`list_logs` で一覧できます",
        )
        raise file_problem(one_line(name), cause)
    return f"{path}\n\n{part_of(caller.scope.shown(read_text(path), caller.project.tree), given.offset)}"


def list_logs(caller: Caller, given: ListLogs) -> str:
    own = ProjectLogs(caller.scope)
    found = ((log, title) for log, title in own.newest(given.prefix) if _is_in(own, log.path))
    lines = [
        f"{log.modified:%Y-%m-%d}  {one_line(log.name, 255)}  {one_line(title, 80)}".rstrip()
        for log, title in islice(found, given.count)
    ]
    return "\n".join(lines) or tr("no such logs of this project", "このプロジェクトに該当するログはありません")


def _is_in(own: ProjectLogs, path: Path) -> bool:
    return lies_in(path, Path(os.path.realpath(own.folder)))
