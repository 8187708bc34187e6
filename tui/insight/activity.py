"""What happened in each project over a stretch of time, and where each one stands."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.plain import one_line
from tui.base.project import Project
from tui.index.commits import OwnCommit, own_commits
from tui.index.database import index_file
from tui.index.ledger import covered_projects
from tui.insight import sources
from tui.insight.deadline import start_read
from tui.insight.logs import Log
from tui.insight.ownership import main_of
from tui.insight.plan_progress import OpenPlan, ProjectPlans, plan_progress, plans_changed
from tui.insight.sources import Edited, NewLogs, Requests, Sessions
from tui.records.cowork.request import Request
from tui.records.ledger.hotspots import Hotspot
from tui.records.plan import Finished
from tui.records.scope import Scope
from tui.records.sessions.session import Session
from tui.records.sessions.visibility import is_visible


class Work(NamedTuple):
    """One project, with all its worktrees."""

    project: Project
    hotspots: Sequence[Hotspot]
    hours: Counter[datetime]
    """Edits by the local hour in which they were made, as wall-clock times with no zone."""
    sessions: Sequence[Session] = ()
    """Those that were active in this time, oldest first."""
    ended: Sequence[Session] = ()
    """Those of them whose last turn ended in this time."""
    needing_user: Sequence[Session] = ()
    """Those that are running now, and wait for the user or have failed."""
    commits: Sequence[OwnCommit] = ()
    finished: Sequence[Finished] = ()
    logs: Sequence[Log] = ()
    results: Sequence[Request] = ()
    """Requests that ended in this time, in whichever way."""
    requests: Sequence[Request] = ()
    """Those that are open now, or have ended and not been dismissed."""
    plans: Sequence[OpenPlan] = ()
    problems: Sequence[str] = ()

    @property
    def edits(self) -> int:
        return self.hours.total()

    @property
    def happened(self) -> bool:
        return bool(self.hours or self.sessions or self.commits or self.finished or self.logs or self.results)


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
        return [work.project for work in self.work if work.happened or work.needing_user or work.requests or work.plans]

    @property
    def problems(self) -> list[str]:
        lines = (*self.shared_problems, *(line for work in self.work for line in work.problems))
        return list(dict.fromkeys(one_line(line, 400) for line in lines))

    def only(self, allowed: Callable[[Project], bool]) -> "Activity":
        """For a model: with nothing that is, or could be, from any other project, and nothing that quotes the chart."""
        work = [
            each._replace(
                sessions=[session for session in each.sessions if not session.saw_chart],
                ended=[session for session in each.ended if not session.saw_chart],
                needing_user=[session for session in each.needing_user if not session.saw_chart],
                logs=[log for log in each.logs if not log.private],
                results=[request for request in each.results if not request.is_private],
                requests=[request for request in each.requests if not request.is_private],
            )
            for each in self.work
            if allowed(each.project)
        ]
        return Activity(self.since, self.now, work)

    def name_of(self, project: Project) -> str:
        """With its parent folder where two projects have one name."""
        twins = any(work.project.name == project.name and work.project.main != project.main for work in self.work)
        return one_line(f"{project.main.parent.name}/{project.name}" if twins else project.name, 80)


def gather(
    root: Path,
    since: datetime,
    now: datetime,
    scope: Scope,
    *,
    live: Sequence[Session] = (),
    only: Project | None = None,
    quiet_plans: bool = True,
) -> Activity:
    """What is stamped at or after `since` and before `now`. The ledger and git stamp whole seconds, so give such.

    `live` are the sessions that are running, of which one that is still at work has not ended. Without `quiet_plans`,
    no plan is read where nothing happened. A source that is broken or slow is left out, with a line in `problems`.
    """

    def wanted(project: Project) -> bool:
        if only and not only.in_git and not project.in_git:
            return project.main.is_relative_to(only.main) and scope.sees(project)
        return (not only or project.main == only.main) and scope.sees(project)

    problems: list[str] = []
    ledger = places.ledger_folder()
    covering = start_read(ledger, lambda: covered_projects(root, now, scope), list[Project](), problems)
    editing = start_read(ledger, lambda: sources.edited(since, now, scope), Edited(), problems)
    logging = start_read(places.logs_home(), lambda: sources.new_logs(root, since, now, scope), NewLogs(), problems)
    listing = start_read(index_file(), lambda: sources.sessions(since, now, scope, live), Sessions(), problems)
    covered, edited, logs, sessions = (
        [*covering(), *filter(None, (only, scope.project))],
        editing(),
        logging(),
        listing(),
    )
    covered += (project for project in (*sessions.projects, *edited.trees) if project.in_git)
    needy = [session for session in live if session.needs_user and is_visible(session, scope)]

    trees: dict[Path, list[Project]] = defaultdict(list)
    for project in filter(wanted, dict.fromkeys(covered)):
        trees[project.main] += [main_of(project), project]
    mentioned = (
        *edited.trees,
        *(session.project for session in (*sessions.active, *needy)),
        *(log.project for log in logs.new if log.project),
        *covered,
    )
    begun = []
    for main, project in {each.main: main_of(each) for each in dict.fromkeys(mentioned) if wanted(each)}.items():
        active = [session for session in sessions.active if session.main == str(main)]
        known = Work(
            project,
            edited.hotspots.get(main, []),
            edited.hours.get(main, Counter()),
            active,
            [each for each in active if each.last_at < now.timestamp() and each.state not in ("working", "waiting")],
            [session for session in needy if session.main == str(main)],
            logs=[log for log in logs.new if log.project and log.project.main == main],
        )
        begun.append(_begin_work(known, list(dict.fromkeys(trees[main])), since, now, scope, quiet_plans))

    work, counted = [], set[str]()
    for each in (wait() for wait in begun):
        work.append(each._replace(commits=[commit for commit in each.commits if commit.sha not in counted]))
        counted.update(commit.sha for commit in each.commits)  # Clones share commits.
    work.sort(key=lambda each: (-each.edits, -len(each.commits), -len(each.sessions), not each.happened))
    stray = [log for log in logs.new if log.project is None and not only]
    return Activity(since, now, work, stray, [*problems, *edited.problems, *logs.problems])


def _begin_work(
    known: Work, trees: Sequence[Project], since: datetime, now: datetime, scope: Scope, quiet_plans: bool
) -> Callable[[], Work]:
    """Starts on what lies in the project's own folders. A folder outside git that was merely edited has no `trees`."""
    if not trees:
        return lambda: known
    main, problems = known.project.main, list[str]()
    committing = start_read(main / ".git", lambda: own_commits(main, since, now, scope), list[OwnCommit](), problems)
    asking = start_read(main / "ops", lambda: sources.requests(trees, since, now, scope), Requests(), problems)

    def start_plans() -> Callable[[], ProjectPlans]:
        return start_read(main, lambda: plan_progress(trees, since, now, scope), ProjectPlans(), problems)

    planning = start_plans() if quiet_plans or known.happened or plans_changed(trees, since) else None

    def wait() -> Work:
        commits, asked = committing(), asking()
        plans = (planning or start_plans())() if planning or commits or asked.ended else ProjectPlans()
        return known._replace(
            commits=commits,
            finished=plans.finished,
            results=asked.ended,
            requests=asked.shown,
            plans=plans.open,
            problems=[*problems, *plans.problems, *asked.problems],
        )

    return wait
