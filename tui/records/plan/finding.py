"""Finding a working tree's plans and progress notes, without walking all of it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from tui.base import places
from tui.base.files import Signature, signature
from tui.base.problem import Problem
from tui.base.project import git_folder
from tui.base.state import StateFile
from tui.records.plan.layouts import VENDORED, is_home, is_notes, is_skipped, kind_of, usual_order

# Git takes about 2 ms for each thousand files to find the untracked ones, and its index 100 bytes for each file.
_LARGE_INDEX = 1_000_000
_MOST_ENTRIES = 1_500
_DEEPEST = 8
_TIMEOUT = 1.0
_WORTH_A_LOOK = re.compile(r"plan|task|todo|roadmap|backlog|feature|prd|ticket|[^\x00-\x7f]")


class _Listing(Struct, frozen=True):
    index: Signature = None
    by_git: tuple[str, ...] = ()
    walked: tuple[str, ...] = ()


def find_plans(
    tree: Path, folder: Path | None = None, *, quick: bool = False, named: Iterable[str] = (), also: Iterable[str] = ()
) -> list[Path]:
    """Files and folders of tasks, by name alone and in no order of merit.

    The usual places, at the top and on the way down to `folder`, are always listed, even where git ignores them. For
    the rest, `quick` trusts the last search, and starts no process. Those `named` are plans whatever they are
    called, and those in `also` if they are called so.
    """
    steps = folder.relative_to(tree).parts if folder and folder.is_relative_to(tree) else ()
    starts = ["".join(f"{step}/" for step in steps[:depth]) for depth in range(len(steps) + 1)]
    # The home folder holds every project, and the agents' own plans for all of them.
    is_a_project = not Path.home().is_relative_to(tree)
    own = (name for name in also if kind_of(name) and not _is_in_another_project(tree, name))
    names = {*own, *_walk(tree, starts, hidden=is_a_project), *(_elsewhere(tree, quick) if is_a_project else ())}
    plans = {name: kind for name in sorted(names, key=_shallow_first) if (kind := kind_of(name))}
    given = (Path(os.path.normpath(tree / name)) for name in named)
    found = {os.path.realpath(path): path for path in given if os.path.exists(path)}
    for name, kind in plans.items():
        parent, _, file = name.rpartition("/")
        # Spec-kit's plan.md is the design behind its tasks.md, and Task Master's files are copies of its tasks.json.
        is_design = file == "plan.md" and f"{parent}/tasks.md" in plans and is_home(parent)
        if not (is_design or (kind == "task" and f"{parent}/tasks.json" in plans)) and os.path.isfile(tree / name):
            path = tree / (parent if kind == "task" else name)
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def files_of(plan: Path) -> list[Path]:
    """The plan itself, or the files of a folder of tasks, with `task-2` before `task-10`."""
    if not os.path.isdir(plan):
        return [plan]
    names = (entry.name for entry in _entries(plan) if kind_of(f"tasks/{entry.name}") == "task")
    return [plan / name for name in sorted(names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name[:-3]))]


def markdown_beside(plan: Path) -> list[Path]:
    names = (
        entry.name for entry in _entries(plan.parent) if entry.name.lower().endswith(".md") and kind_of(entry.name)
    )
    return [plan.with_name(name) for name in sorted(names, key=lambda name: (usual_order(name), name))]


def find_notes(tree: Path, plan: Path | None = None) -> Path | None:
    """The progress notes beside that plan, or else the tree's."""
    for folders in ([plan.parent] if plan else [], [tree / name for name in ("", "docs", ".agent", ".agents")]):
        if found := [Path(entry) for folder in folders for entry in _entries(folder) if is_notes(entry.name)]:
            return max(found, key=modified)
    return None


def modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def last_changed(plan: Path) -> float:
    return max(map(modified, files_of(plan)), default=0)


def _is_in_another_project(tree: Path, name: str) -> bool:
    return any(os.path.exists(tree / folder / ".git") for folder in Path(name).parents[:-1])


def _shallow_first(name: str) -> tuple[int, str]:
    return name.count("/"), name


def _entries(folder: Path, most: int | None = None) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return list(islice(entries, most))
    return []


def _walk(
    tree: Path, starts: list[str], *, hidden: bool = True, others: Callable[[list[str]], list[str]] | None = None
) -> Iterator[str]:
    """Level by level, through the usual places, and through those of the rest that `others` keeps, up to a limit."""
    level, room, seen = starts, _MOST_ENTRIES, set(starts)
    for _ in range(_DEEPEST):
        homes, rest = list[str](), list[str]()
        for folder in level:
            if others and room <= 0:
                return
            entries = _entries(tree / folder, room if others else None)
            room -= len(entries)
            if folder and any(entry.name == ".git" for entry in entries):  # Another project.
                continue
            links = folder in seen and not others  # Further down, one could lead round in a circle.
            for entry in entries:
                name = folder + entry.name
                if entry.name[-3:].lower() in (".md", "son"):
                    yield name
                elif _is_folder(entry, links) and not is_skipped(entry.name) and (hidden or entry.name[0] != "."):
                    (homes if is_home(name) else rest).append(f"{name}/")
        level = [
            each for each in homes + (others(sorted(rest)) if others and rest and room > 0 else []) if each not in seen
        ]


def _is_folder(entry: os.DirEntry[str], links: bool) -> bool:
    with suppress(OSError):
        return entry.is_dir(follow_symlinks=links)
    return False


def _cache(tree: Path) -> StateFile[_Listing]:
    path = places.cache_folder() / "plans" / f"{places.folder_key(tree)}-found.json"
    return StateFile(path, _Listing, lock_timeout=0.1)


def is_worth_searching(tree: Path, since: float) -> bool:
    """Whether git's index has changed since then, and since the last search."""
    index = git_folder(tree) / "index"
    return modified(index) >= since and signature(index) != _cache(tree).read().index


def _elsewhere(tree: Path, quick: bool) -> tuple[str, ...]:
    """Git knows the tracked files at any depth, and in a tree of ordinary size finds the untracked ones quickly too."""
    old, index = _cache(tree).read(), signature(git_folder(tree) / "index")
    if quick:
        return (*old.by_git, *old.walked)
    by_git, walked = old.by_git, old.walked
    with suppress(Problem):  # Whatever stops git is said with the plan's other evidence.
        if not os.path.exists(tree / ".git"):
            by_git, walked = (), _plans_among(_walk(tree, [""], others=lambda folders: folders))
        elif index and index[1] > _LARGE_INDEX:
            from tui.base.threads import in_background

            tracked = in_background(lambda: old.by_git if old.index == index else _listed(tree))
            walked = _plans_among(_walk(tree, [""], others=lambda folders: _not_ignored(tree, folders)))
            by_git = tracked.result()
        else:
            by_git, walked = _listed(tree, "--others", "--exclude-standard", *(f"--exclude={n}/" for n in VENDORED)), ()
        if (new := _Listing(index, by_git, walked)) != old:
            _cache(tree).write(new)
    return (*by_git, *walked)


def _plans_among(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({name for name in names if _WORTH_A_LOOK.search(name.lower()) and kind_of(name)}))


def _listed(tree: Path, *options: str) -> tuple[str, ...]:
    from tui.base.git import git_bytes

    names = git_bytes(tree, "ls-files", "-z", "--cached", *options, "--", "*.md", "*.json", timeout=_TIMEOUT)
    return _plans_among(os.fsdecode(names or b"").split("\0"))


def _not_ignored(tree: Path, folders: list[str]) -> list[str]:
    from tui.base.git import git_bytes

    asked = b"".join(b"./" + os.fsencode(folder[:-1]) + b"\0" for folder in folders)
    answer = git_bytes(tree, "check-ignore", "--no-index", "--stdin", "-z", given=asked, timeout=_TIMEOUT)
    ignored = set(os.fsdecode(answer or b"").split("\0"))
    return [folder for folder in folders if f"./{folder[:-1]}" not in ignored]
