"""Reading a plan of any form, and hiding what may not be seen of it."""

import os
from pathlib import Path

from tui.base.files import read_text
from tui.records.plan.features import parse_features
from tui.records.plan.model import Item, Plan
from tui.records.plan.notes import latest_entry
from tui.records.scope import Scope


def read_plan(path: Path, *, items_only: bool = False) -> Plan:
    """All of it. Raises a Problem for a file that is unreadable, broken or in conflict."""
    if os.path.isdir(path):
        from tui.records.plan.task_folder import read_tasks

        return read_tasks(path)
    return parse_plan(read_text(path), path, items_only=items_only)


def notes_as_plan(path: Path) -> Plan:
    """Progress notes that were asked for by name: the whole file is the progress section."""
    plan = read_plan(path)
    return plan._replace(progress=latest_entry(plan.text.splitlines()))


def parse_plan(text: str, path: Path, *, items_only: bool = False) -> Plan:
    if path.suffix.lower() == ".json":
        return parse_features(text, path)
    from tui.records.plan.markdown import parse_markdown  # Its patterns take a while to compile.

    return parse_markdown(text, path, items_only=items_only)


def may_read(path: Path, tree: Path, scope: Scope) -> bool:
    """The user may keep a plan elsewhere and link to it. For anyone else, such a link could lead to anything."""
    if scope.audience != "user":
        return scope.may_open(path, tree)
    return not scope.hides_anything or not (scope.hides(path) or scope.hides(os.path.realpath(path)))


def scoped(plan: Plan, tree: Path, scope: Scope) -> Plan:
    """Masked, and without any part that names an excluded file. Items keep their numbers, and count as before."""

    def hides(text: str) -> bool:
        return any(scope.hides_line(text, folder) for folder in {tree, plan.path.parent})

    def shown(text: str) -> str:
        return "" if hides(text) else scope.masked(text)

    def seen(item: Item) -> Item:
        is_closed = plan.form == "folder" and not may_read(plan.path / str(item.place[0]), tree, scope)
        if is_closed or hides(item.text):
            return Item(item.number, "", item.state, (), hidden=True)
        return item._replace(text=scope.masked(item.text))

    # Of a plan that has items, the text is never shown.
    parts = [item.text for item in plan.items] or [plan.text]
    said = "\n".join([plan.purpose, plan.verify, plan.progress, *parts])
    if plan.form != "folder" and shown(said) == said:
        return plan._replace(text="", unscoped=lambda: plan) if plan.items else plan
    return plan._replace(
        text="" if plan.items else "".join(map(shown, plan.text.splitlines(keepends=True))),
        purpose=shown(plan.purpose),
        items=tuple(map(seen, plan.items)),
        verify=shown(plan.verify),
        progress=shown(plan.progress),
        unread=shown(plan.unread),
        unscoped=lambda: plan,
    )
