"""Claude Code as a worker. It has its own tools for reading, held to the project by permission rules."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tui.agents.claude_code.run import READ_ONLY_TOOLS, ClaudeRun, checked_claude
from tui.agents.claude_code.stream import final_answer
from tui.agents.worker import Confinement, Job

COMMAND = "claude"


def check() -> None:
    checked_claude()


@contextmanager
def working(job: Job) -> Iterator[Callable[[], str]]:
    with ClaudeRun(
        settings={"permissions": _reading_rules(job.confinement, job.tree)},
        system=job.system,
        tools=READ_ONLY_TOOLS,
        cwd=job.tree,
        environment={"CLAUDE_CODE_MAX_RETRIES": os.environ.get("CLAUDE_CODE_MAX_RETRIES", "3")},
    ) as run:
        yield lambda: final_answer(run, job.text)


def _reading_rules(confinement: Confinement, tree: Path) -> dict[str, object]:
    """Its globs differ from ours and from git's, so it is given the matches."""
    patterns: dict[str, None] = {}
    kept_open = confinement.open_suffixes
    for path in confinement.closed:
        suffix = os.path.splitext(path)[1].lower()
        # One rule for thousands of `.o` files: each rule becomes an argument of the program that searches.
        is_a_kind = suffix.isascii() and suffix and suffix not in kept_open and path.startswith(f"{tree}/")
        patterns[f"{_literal(str(tree))}/**/*{_literal(path[-len(suffix) :])}" if is_a_kind else _literal(path)] = None
    # The rule's own syntax takes one more layer of escapes.
    rules = (re.sub(r"[\\()]", r"\\\g<0>", pattern) for pattern in patterns)
    deny = [f"Read(/{rule}{below})" for rule in rules for below in ("", "/**")]
    return {"deny": deny, "blockReadsOutsideWorkingDirectories": True}


def _literal(path: str) -> str:
    """As a gitignore pattern. Claude Code takes no escape for `?`, which as a wildcard matches itself too."""
    return re.sub("[\udc80-\udcff]", "?", re.sub(r"[\\*\[\]{} ]", r"\\\g<0>", path))
