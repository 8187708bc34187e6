"""Starting a plan."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from tui.base.files import edit_text, locked, newline_of, read_text, write_atomic
from tui.base.plain import one_line
from tui.base.problem import file_problem
from tui.base.project import Project, remember
from tui.base.words import tr
from tui.records.plan import find_plans, read_plan
from tui.records.plan.command import AS_IT_IS
from tui.records.plan.layouts import kind_of
from tui.records.plan.preferences import note_shown
from tui.records.plan.reading import parse_plan
from tui.records.plan.sightings import sight

_LONGEST = 10_000


def start_plan(project: Project, purpose: str, command: str, items: Sequence[str]) -> Path:
    path = project.tree / "PLAN.md"
    text = _template(one_line(purpose, _LONGEST), command.strip(), [one_line(item, _LONGEST) for item in items])
    with locked(project.tree):
        namesakes = (plan for plan in find_plans(project.tree) if plan.name.lower() == "plan.md")
        taken = next((plan for plan in namesakes if kind_of(os.path.relpath(plan, project.tree)) == "usual"), None)
        if taken or not write_atomic(path, text.encode(errors="replace"), still=lambda: not os.path.lexists(path)):
            raise file_problem(
                taken or path,
                tr(
                    "already there, and left as it is; `itako-tui plan` shows it",
                    "すでにあるため、そのままにしました。`itako-tui plan` で確認できます",
                ),
            )
    sight(project.tree, read_plan(path))
    note_shown(project, path)
    remember(project)
    return path


def _template(purpose: str, command: str, items: list[str]) -> str:
    """What was not given is a comment, so that it is never taken for a purpose, a command or an open item."""
    sections = {
        tr("Purpose", "目的"): purpose or tr("<!-- What is true when this is done? -->", "<!-- 何ができたら完了か -->"),
        tr("How to verify", "確かめ方"): _fenced(command)
        if command
        else tr("<!-- One command, in backticks -->", "<!-- コマンドを 1 つ、バッククォートで囲んで -->"),
        tr("Checklist", "作業リスト"): "\n".join(f"- [ ] {item}" for item in items)
        or tr(
            "<!-- One Markdown checkbox for each step that fits in a session -->",
            "<!-- 1 セッションで終わる作業ごとに、チェックボックスを 1 つ -->",
        ),
        tr("Progress", "進捗"): tr(
            "<!-- Newest first; `itako-tui plan note` adds a line -->",
            "<!-- 新しい順。`itako-tui plan note` で 1 行追記できます -->",
        ),
        tr("Decisions", "判断の記録"): tr("<!-- What was decided, and why -->", "<!-- 決めたことと、その理由 -->"),
    }
    return f"# {tr('Plan', '計画')}\n" + "".join(f"\n## {title}\n\n{body}\n" for title, body in sections.items())


def _fenced(command: str) -> str:
    """A command that would not be read back whole, such as one that sets up first, is marked to be run as it is."""
    fence = "`" * max([2, *map(len, re.findall("`+", command))]) + "`"
    is_read_back = parse_plan(f"## Verify\n{fence}sh\n{command}\n{fence}\n", Path("PLAN.md")).verify == command
    return f"{fence}{'sh' if is_read_back else AS_IT_IS}\n{command}\n{fence}"


def agent_lines() -> str:
    return tr(
        "- For long tasks, follow PLAN.md. `itako-tui plan` shows the next item and what looks stale.\n"
        "- When an item is finished, run `itako-tui plan done N`: it verifies, then ticks.\n"
        "- Before you stop, run `itako-tui plan note TEXT`. Where PLAN.md and verify disagree, trust verify.\n",
        "- 長い作業は PLAN.md に沿って進める。次の項目と要確認の点は `itako-tui plan` で分かる。\n"
        "- 項目を終えたら `itako-tui plan done N` を実行する。検証が通れば完了になる。\n"
        "- 作業を終える前に `itako-tui plan note 内容` で進捗を残す。PLAN.md と検証が食い違えば、検証を信じる。\n",
    )


def instructions_file(project: Project) -> Path | None:
    """Where the lines belong, or None if they are there already. Claude Code reads CLAUDE.md, so that comes first."""
    existing = [path for name in ("CLAUDE.md", "AGENTS.md") if (path := project.tree / name).is_file()]
    if any("itako-tui plan" in read_text(path) for path in existing):
        return None
    return existing[0] if existing else project.tree / "CLAUDE.md"


def add_agent_lines(path: Path) -> None:
    def change(text: str) -> str:
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        return text + (gap + agent_lines()).replace("\n", newline_of(text))

    edit_text(path, change)
