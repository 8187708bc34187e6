"""Keeping requests and results out of `git add -A`.

The rules are in a `.gitignore` in each of their two folders, which ignores itself. There they win over every other
rule, and a private request's still holds when its plain folder becomes a repository.
"""

import re
from contextlib import suppress
from pathlib import Path

from tui.base.files import newline_of, open_text, rewrite_text
from tui.base.problem import Problem, naming
from tui.base.project import project_at
from tui.records.cowork.request import STEM, active_folder, archive_folder, read_request

_FIRST, _LAST = "# itako-tui keeps its requests and results out of git", "# end of itako-tui's rules"
_BLOCK = re.compile(rf"(?ms)^{_FIRST}\s.*?^{_LAST}\r?\n?")
_PRIVATE = re.compile(r"(?m)^/cowork-\*([\da-f-]{18})\*\s*$")


def are_tracked(tree: Path) -> bool | None:
    """Whether the user keeps such files in git. None when git cannot be asked."""
    from tui.base.git import git

    if not project_at(tree).in_git:
        return False
    with suppress(Problem):
        return bool(git(tree, "ls-files", "--", "ops/active/cowork-*", "ops/archive/cowork-*"))
    return None


def keep_out_of_git(tree: Path, tracked: bool | None, private_id: str = "") -> None:
    """Call before a file is written or moved. A private request has a rule of its own, which is never taken out."""
    files = [folder / ".gitignore" for folder in (active_folder(tree), archive_folder(tree)) if folder.is_dir()]
    files = [file for file in files if not file.is_symlink()]  # Git reads no such link, and it could lead anywhere.
    private = {*(found for file in files for found in _PRIVATE.findall(open_text(file).text)), private_id} - {""}
    rules = [f"/cowork-*{identifier}*" for identifier in sorted(private)]
    if not tracked and (private or project_at(tree).in_git):
        rules.append("/cowork-*")
    elif private:
        with suppress(Problem):
            rules += [f"/{STEM}.md"] * (read_request(active_folder(tree) / f"{STEM}.md", tree).id in private)
    for file in files:
        was_ours = _BLOCK.fullmatch(open_text(file).text)
        if not rewrite_text(file, lambda text: _with_rules(text, rules)) and was_ours:
            with naming(file):
                file.unlink()


def _with_rules(text: str, rules: list[str]) -> str:
    """Ours come last, where they win. A file that also holds the user's rules stays theirs to commit."""
    theirs, newline = _BLOCK.sub("", text), newline_of(text)
    if not rules:
        return theirs
    lines = [_FIRST, *([] if theirs.strip() else ["/.gitignore"]), *rules, _LAST, ""]
    return theirs + newline * (theirs[-1:] not in ("", "\n")) + newline.join(lines)
