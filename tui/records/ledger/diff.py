"""What a file's edits came to. The ledger holds no contents, so git is asked."""

import os
from datetime import datetime
from functools import partial
from pathlib import Path

from tui.base.files import read_text
from tui.base.git import git
from tui.base.problem import file_problem
from tui.base.words import tr
from tui.records.location import locator


def diff_of(file: Path, start: datetime, last_edit: datetime | None = None) -> str:
    """From the last commit before `start` to the working tree, or to the commit that took in `last_edit`."""
    project, path = locator()(str(file))
    if not project.in_git or "\0" in path:
        raise file_problem(file, tr("not in a git repository, so it has no diff", "git の管理外なので差分がありません"))
    ask = partial(git, project.tree, "--literal-pathspecs")
    before = ask("rev-list", "-1", "--first-parent", f"--min-age={int(start.timestamp()) - 1}", "HEAD")
    old = (before or ask("hash-object", "-t", "tree", os.devnull) or "").split()
    later = last_edit and ask("rev-list", f"--max-age={int(last_edit.timestamp())}", "HEAD", "--", path)
    new = (later or "").split()[-1:]
    # Comparing with the working tree would run the clean filters that the repository's configuration names.
    filters = (ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or "").split("\0")[:-1]
    unfiltered = (word for key in filters for word in ("-c", f"{key}="))
    compare = "diff-tree" if new else "diff-index"
    changes = ask(*unfiltered, compare, "-p", "--no-ext-diff", "--no-textconv", *old, *new, "--", path)
    if changes:
        return changes
    if os.path.isfile(project.tree / path) and not ask("ls-files", "--", path):
        lines = read_text(project.tree / path).splitlines()
        return "\n".join([tr("@@ not tracked by git @@", "@@ git に未登録 @@"), *(f"+{line}" for line in lines)])
    raise file_problem(file, tr("git sees no change in this time", "この期間の変更は git に残っていません"))
