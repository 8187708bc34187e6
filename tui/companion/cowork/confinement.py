"""What a worker that we start may not read."""

import os
from collections.abc import Iterator
from pathlib import Path

from tui.agents.adapters import ADAPTERS
from tui.agents.worker import Confinement
from tui.base import places
from tui.base.git import git, git_bytes
from tui.base.masking import masked
from tui.base.project import project_at
from tui.base.settings import Settings
from tui.companion.root import find_root
from tui.records.chart.folder import is_someone_elses
from tui.records.cowork.brief import named_files
from tui.records.cowork.request import Request, read_requests
from tui.records.cowork.result import result_path
from tui.records.scope import Scope, is_chart_file

_GIT_TIMEOUT = 60.0


def confinement_of(request: Request, settings: Settings) -> Confinement:
    """It closes what is excluded, the chart and our other records, another project, and what git ignores.

    Only of the last may a request open any: itself, and the files that it lists.
    """
    tree = request.tree
    scope = Scope(settings, "worker", project_at(tree))
    records = {os.path.realpath(path) for path in _records(tree, settings)}
    for other in read_requests(tree, archived=True)[0]:
        if other.is_private and other.path != request.path:  # Outside git, nothing else would close it.
            records |= {os.path.realpath(path) for path in (other.path, result_path(other)) if path}
    named = {os.path.normpath(tree / name) for name in named_files(request)}
    if masked(text := f"{request.fields}{request.body}") == text:
        named.add(str(request.path))
    else:
        records.add(str(request.path))
    named -= {str(tree), *map(str, tree.parents)}
    on_the_way = {str(folder) for name in named for folder in Path(name).parents}
    closed = [path for path in records if not tree.is_relative_to(path)]
    seen, suffixes = list[str](), set[str]()
    ignored, opened = _ignored(tree) if project_at(tree).in_git else set(), set[str]()
    for folder, folders, files in os.walk(tree):
        if folder != str(tree) and ".git" in (*folders, *files):
            ignored |= _ignored(Path(folder))
        for name in (*folders, *files):
            path = os.path.join(folder, name)
            if path in named or folder in opened:
                opened.add(path)
            elif folder in ignored:
                ignored.add(path)
            is_ignored = path in ignored and path not in opened and path not in on_the_way
            if is_ignored or name == ".git" or path in records or _is_hidden(path, scope):
                closed.append(path)
                if name in folders:
                    folders.remove(name)
                if is_chart_file(path):
                    closed.append(os.path.realpath(path))
            else:
                suffixes.add(os.path.splitext(name)[1].lower() or name.lower())
        seen += (os.path.join(folder, name) for name in files)
    return Confinement(closed, sorted(set(seen).difference(closed)), suffixes)


def _records(tree: Path, settings: Settings) -> Iterator[Path]:
    """They can lie inside the project, which may be the home folder."""
    if root := find_root(None, lambda: settings):
        yield from (root / places.CHART, root / places.ARCHIVE)
    yield from (places.state_folder(), places.cache_folder(), places.settings_file().parent)
    yield from (places.logs_home(), places.ledger_folder(), places.claude_config_folder())
    yield from (adapter.history().folder() for adapter in ADAPTERS.values())


def _is_hidden(path: str, scope: Scope) -> bool:
    if scope.excludes(path):
        return True
    if is_chart_file(path):  # Unless it is a page about a chart in some manual.
        chart = Path(path).with_name(places.CHART)
        return not (os.path.isfile(chart) and is_someone_elses(chart))
    if os.path.lexists(f"{path}/.git") and scope.hides(path):  # Another project, unless it is a submodule of this one.
        return not (git(Path(path), "rev-parse", "--show-superproject-working-tree") or "").strip()
    return False


def _ignored(tree: Path) -> set[str]:
    """A folder stands for all that is in it."""
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
    names = (git_bytes(tree, "ls-files", *options, timeout=_GIT_TIMEOUT) or b"").split(b"\0")[:-1]
    return {os.path.normpath(tree / os.fsdecode(name)) for name in names}
