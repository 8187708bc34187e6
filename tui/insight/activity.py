"""What happened in each project over a stretch of time, and where each one stands."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.plain import one_line
from tui.base.project import Project
from tui.index.commits import OwnCommit, own_commits
from tui.index.ledger import covered_projects
from tui.insight import sources
from tui.insight.deadline import start_read
from tui.insight.logs import Log
from tui.insight.ownership import main_of
from tui.insight.sources import Edited, OpenPlan, ProjectPlans, Requests
from tui.records.cowork.request import Request
from tui.records.ledger.hotspots import Hotspot
from tui.records.plan import Finished
from tui.records.scope import Scope


class Work(NamedTuple):
    """One project, with all its worktrees."""

    project: Project
    hotspots: Sequence[Hotspot]
    hours: Counter[datetime]
    """Edits by the local hour in which they were made, as wall-clock times with no zone."""
    commits: Sequence[OwnCommit]
    finished: Sequence[Finished]
    logs: Sequence[Log]
    results: Sequence[Request]
    """Requests that ended in this time, in whichever way."""
    requests: Sequence[Request]
    """Those that are open now, or have ended and not been dismissed."""
    plans: Sequence[OpenPlan]
    problems: Sequence[str]

    @property
    def edits(self) -> int:
        return self.hours.total()

    @property
    def happened(self) -> bool:
        return bool(self.hours or self.commits or self.finished or self.logs or self.results)


class Activity(NamedTuple):
    since: datetime
    now: datetime
    work: Sequence[Work] = ()
    """The busiest project first."""
    stray_logs: Sequence[Log] = ()
    """New logs whose project cannot be told."""
    shared_problems: Sequence[str] = ()

    @property
    def projects(self) -> list[Project]:
        """Main repositories, never worktrees."""
        return [work.project for work in self.work if work.happened or work.requests or work.plans]

    @property
    def problems(self) -> list[str]:
        lines = (*self.shared_problems, *(line for work in self.work for line in work.problems))
        return list(dict.fromkeys(one_line(line, 400) for line in lines))

    def only(self, allowed: Callable[[Project], bool]) -> "Activity":
        """With nothing that is, or could be, from any other project."""
        return Activity(self.since, self.now, [work for work in self.work if allowed(work.project)])

    def name_of(self, project: Project) -> str:
        """With its parent folder where two projects have one name."""
        twins = any(work.project.name == project.name and work.project.main != project.main for work in self.work)
        return one_line(f"{project.main.parent.name}/{project.name}" if twins else project.name, 80)


def gather(root: Path, since: datetime, now: datetime, scope: Scope) -> Activity:
    """From `since` up to `now`. A source that is broken or slow is left out, with a line in `problems`."""
    problems: list[str] = []
    ledger = places.ledger_folder()
    covering = start_read(ledger, lambda: covered_projects(root, now, scope), list[Project](), problems)
    editing = start_read(ledger, lambda: sources.edited(since, now, scope), Edited(), problems)
    logging = start_read(
        places.logs_home(), lambda: sources.new_logs(root, since, now, scope), sources.NewLogs(), problems
    )
    covered, edited, logs = covering(), editing(), logging()

    trees: dict[Path, list[Project]] = defaultdict(list)
    for project in (*covered, *(project for project in edited.trees if project.in_git)):
        if scope.sees(project):
            trees[project.main] += [main_of(project), project]
    mentioned = (*edited.trees, *(log.project for log in logs.new if log.project), *covered)
    projects = {project.main: main_of(project) for project in mentioned if scope.sees(project)}
    begun = [_begin_work(project, trees[main], since, now, scope) for main, project in projects.items()]

    work, counted = [], set[str]()
    for each in (wait() for wait in begun):
        main = each.project.main
        commits = [commit for commit in each.commits if commit.sha not in counted]  # Clones share commits.
        counted.update(commit.sha for commit in commits)
        own_logs = [log for log in logs.new if log.project and log.project.main == main]
        spots, hours = edited.hotspots.get(main, []), edited.hours.get(main, Counter())
        work.append(each._replace(hotspots=spots, hours=hours, commits=commits, logs=own_logs))
    work.sort(key=lambda each: (-each.edits, -len(each.commits), not each.happened))
    stray = [log for log in logs.new if log.project is None]
    return Activity(since, now, work, stray, [*problems, *edited.problems, *logs.problems])


def _begin_work(
    project: Project, trees: Iterable[Project], since: datetime, now: datetime, scope: Scope
) -> Callable[[], Work]:
    """Starts on what lies in the project's own folders. A folder outside git that was merely edited has no `trees`."""
    problems: list[str] = []
    main, trees = project.main, list(dict.fromkeys(trees))
    if not trees:
        return lambda: Work(project, (), Counter(), (), (), (), (), (), (), ())

    committing = start_read(main / ".git", lambda: own_commits(main, since, now, scope), list[OwnCommit](), problems)
    planning = start_read(main, lambda: sources.plans(trees, since, now, scope), ProjectPlans(), problems)
    asking = start_read(main / "ops", lambda: sources.requests(trees, since, now, scope), Requests(), problems)

    def wait() -> Work:
        commits, plans, asked = committing(), planning(), asking()
        lines = [*problems, *plans.problems, *asked.problems]
        return Work(project, (), Counter(), commits, plans.finished, (), asked.ended, asked.shown, plans.open, lines)

    return wait
