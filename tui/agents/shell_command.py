"""What the text of an agent's shell command says about it. The edit hook uses this, so it imports nothing."""

_WRITERS = ("touch", "tee", "cp", "mv", "rm", "ln", "install", "patch", "truncate")
_WRAPPERS = ("sudo", "env", "time", "command", "then", "do", "else", "if", "!", "{")
_COMMITTING = ("commit", "ci", "cherry-pick", "revert", "am")
# Listed this way round so that a user's own alias, such as `git co`, counts as moving the tree.
_GIT_STAYS = (
    *("add", "apply", "blame", "branch", "commit", "config", "describe", "diff", "fetch", "grep", "init", "log"),
    *("ls-files", "mv", "push", "remote", "rev-parse", "rm", "show", "status", "tag", ""),
)


class Command:
    def __init__(self, text: str) -> None:
        for mark in ";&|()`":
            text = text.replace(mark, "\n")
        lines = text.replace(">", " > ").replace('"', " ").replace("'", " ").split("\n")
        self._steps = [step for step in map(_program_first, lines) if step]
        self._git = [_git_step(step) for step in self._steps if step[0] == "git"]

    @property
    def commits(self) -> bool:
        return any(step[0] in _COMMITTING for step in self._git)

    @property
    def amends(self) -> bool:
        return any(step[0] == "commit" and "--amend" in step for step in self._git)

    @property
    def makes_branch(self) -> bool:
        return any(map(_only_makes_branch, self._git))

    @property
    def moves_tree(self) -> bool:
        """A checkout, a pull or a stash changes files without anyone having edited them."""
        by_git = any(step[0] not in _GIT_STAYS and not _only_makes_branch(step) for step in self._git)
        return by_git or any(step[:3] == ["gh", "pr", "checkout"] for step in self._steps)

    def written(self, files: list[str]) -> list[str]:
        """Those of the files that it names as something to write."""
        names = set()
        for step in self._steps:
            in_place = step[0] in ("sed", "perl") and any(word[0] == "-" and "i" in word for word in step)
            redirected = [step[at] for at in range(1, len(step)) if step[at - 1] == ">"]
            names |= {word.rpartition("/")[2] for word in (step if in_place or step[0] in _WRITERS else redirected)}
        return [file for file in files if file.rpartition("/")[2] in names]


def _program_first(line: str) -> list[str]:
    words = line.split()
    at = next((at for at, word in enumerate(words) if word not in _WRAPPERS and "=" not in word), len(words))
    return [words[at].rpartition("/")[2], *words[at + 1 :]] if words[at:] else []


def _git_step(step: list[str]) -> list[str]:
    """From the subcommand on."""
    at = 1
    while at < len(step) and step[at].startswith("-"):
        at += 2 if step[at] in ("-C", "-c") else 1
    return step[at:] or [""]


def _only_makes_branch(step: list[str]) -> bool:
    words = step[: step.index(">")] if ">" in step else step
    names = [word for word in words[1:] if word[0] != "-" and not word.isdigit()]
    creates = any(word[0] == "-" and word[-1] in "bBcC" for word in words)
    return step[0] in ("checkout", "switch") and creates and len(names) == 1
