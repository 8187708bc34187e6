"""Making, changing and archiving requests. Every writer holds the lock on the request's folder."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tui.base.files import edit_text, free_name, locked, newline_of, write_atomic
from tui.base.masking import masked
from tui.base.plain import encodable
from tui.base.problem import Problem, file_problem, naming
from tui.base.words import tr
from tui.records.cowork.brief import compose, file_word, result_name
from tui.records.cowork.ignoring import are_tracked, keep_out_of_git
from tui.records.cowork.request import STEM, Request, active_folder, archive_folder, parse_request, read_request
from tui.records.cowork.shown import keep_showing, stop_showing
from tui.records.cowork.status import FAILED
from tui.records.cowork.waiting import with_waiting, without_waiting
from tui.records.front_matter import find_block

_BARE_VALUE = re.compile(r"\w(?:[\w ./+-]|:(?=\d))*(?<! )")


def create(
    tree: Path,
    task: str,
    files: Sequence[str],
    review: bool,
    now: datetime,
    deadline: datetime | None = None,
    *,
    private: bool = False,
) -> Request:
    """With a deadline, the request says from its first moment that someone is waiting."""
    folder = active_folder(tree)
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        path, tracked = folder / f"{STEM}.md", are_tracked(tree)
        with suppress(Problem):  # What cannot be read or moved stays where it is.
            if not (holder := read_request(path, tree)).is_open:
                keep_showing(target := _archive_name(holder))
                _move(holder, target, tracked)
        identifier = _unused_id(tree, now, path)
        # Git may already track the usual name, and then no rule can keep it out.
        if os.path.lexists(path) or (private and tracked is not False):
            path = folder / f"{STEM}-{identifier}.md"
        keep_out_of_git(tree, tracked, identifier if private else "")
        text = compose(identifier, task, tree, files, review, now)
        text = set_fields(text, {"private": "true"}) if private else text
        write_atomic(path, (announce(text, now, deadline) if deadline else text).encode(), private=private)
        return read_request(path, tree)


def save_result(request: Request, answer: str) -> Path:
    """Beside any earlier one. It is as private as the request."""
    first = request.tree / result_name(request.id)
    with naming(first):
        first.parent.mkdir(parents=True, exist_ok=True)
    with locked(first.parent):
        keep_out_of_git(request.tree, are_tracked(request.tree))
        path = free_name(first)
        write_atomic(path, encodable(f"{masked(answer)}\n").encode(), private=request.is_private)
    return path


def _unused_id(tree: Path, now: datetime, usual: Path) -> str:
    held = ""
    with suppress(Problem):
        held = read_request(usual, tree).id
    while True:
        identifier = f"{now:%Y%m%d-%H%M}-{os.urandom(2).hex()}"
        names = (folder / f"{STEM}-{identifier}.md" for folder in (active_folder(tree), archive_folder(tree)))
        if identifier != held and not any(map(os.path.lexists, names)):
            return identifier


def announce(text: str, start: datetime, deadline: datetime) -> str:
    return with_waiting(set_fields(text, {"due_at": deadline.isoformat(" ", "seconds")}), start, deadline)


def set_fields(text: str, values: Mapping[str, str | None]) -> str:
    """Change, add or (with None) remove fields of the front matter, and keep every other byte."""
    newline = newline_of(text)
    block = find_block(text)
    if block is None:
        return set_fields(f"---{newline}---{newline}{text}", values)
    head = text[block.start : block.end]
    for key, value in values.items():
        line = "" if value is None else f"{key}: {_yaml_scalar(value)}{newline}"
        # A field goes on over indented lines and list items.
        field = re.compile(
            rf"""^(?:[-*] )?["'*_`]*{key}["'*_`]*[ \t\xa0]*[:：].*\n(?:(?:[ \t]+[^\s#]|- (?![*_`]*\w+[*_`]*:)).*\n)*""",
            re.I | re.M,
        )
        before, *after = field.split(head)
        head = before + line + "".join(after)
    return text[: block.start] + head + text[block.end :]


def _yaml_scalar(value: str) -> str:
    import json

    return value if _BARE_VALUE.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def is_same(known: Request, found: Request) -> bool:
    """Whether `found` is `known` as a worker left it, and not another request under the same name."""
    if known.fields.get("id") and found.fields.get("id"):
        return known.id == found.id
    if found.fields.get("id"):  # Workers drop keys, but have no reason to make up an id.
        return False
    if (first := known.fields.get("created_at")) and (second := found.fields.get("created_at")):
        if first != second and known.created != found.created:
            return False
        if ":" in first and known.title == found.title:
            return True
    asked, says = without_waiting(known.body), without_waiting(found.body)
    if asked == says or (found.path == known.path and not found.body.strip()):
        return True
    lost = set(_lines(asked))
    lost.difference_update(_lines(says))
    return not lost


def _lines(body: str) -> Iterator[str]:
    """A worker may add lines and tick boxes."""
    return (line[0].rstrip() for line in re.finditer(r"\S.*", re.sub(r"\[[xX]\]", "[ ]", body)))


def change_open(request: Request, change: Callable[[str], str], *, or_failed: bool = False) -> Request:
    """Apply `change` to the file, provided that it still holds this request and the request has not ended."""

    def parsed(text: str) -> Request:
        return parse_request(text.replace("\r\n", "\n"), request.path, request.tree)

    def checked(text: str) -> str:
        with naming(request.path):
            request.path.stat()
        current = _still(request, parsed(text))
        if not current.is_open and not (or_failed and current.status == FAILED):
            raise has_ended(current)
        return change(text)

    return parsed(edit_text(request.path, checked))


def has_ended(request: Request) -> Problem:
    return file_problem(
        request.path,
        tr(
            f"has already ended ({request.label}); write a new request",
            f"すでに終わっています（{request.label}）。新しい依頼を書いてください",
        ),
    )


def dismiss(request: Request) -> Path:
    """Put an ended request away. Returns its place in the archive."""
    if request.is_open:
        raise file_problem(
            request.path, tr("is still open; cancel it first", "まだ終わっていません。先に中止してください")
        )
    target = request.path
    if request.path.parent != archive_folder(request.tree):
        with locked(request.path.parent):
            _still(request, read_request(request.path, request.tree))
            _move(request, target := _archive_name(request), are_tracked(request.tree))
    else:
        stop_showing(target)
    return target


def _still(known: Request, found: Request) -> Request:
    if not is_same(known, found):
        raise file_problem(
            known.path,
            tr(
                "now holds another request; see `cowork list`",
                "別の依頼に置き換わっています。`cowork list` で確認できます",
            ),
        )
    return found


def _archive_name(request: Request) -> Path:
    return free_name(archive_folder(request.tree) / f"{STEM}-{file_word(request.id)}.md")


def _move(request: Request, target: Path, tracked: bool | None) -> None:
    with naming(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        keep_out_of_git(request.tree, tracked)
        request.path.rename(target)
