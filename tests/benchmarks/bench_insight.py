"""The digest, search and the review, on a year of use."""

from datetime import timedelta

from tests.benchmarks.harness import Row, process, side_by_side
from tests.support.home import ITAKO
from tests.support.year import COMMON, RARE, fill_home
from tui.base import clock
from tui.insight.activity import gather
from tui.insight.digest import digest
from tui.insight.search import search
from tui.records.ledger.read import Exclusion


def rows(home):
    now = clock.now()
    root = fill_home(home, now, 365)
    command = [ITAKO, "--root", root]
    jobs = {
        "search, whole command, a rare Japanese word": (process([*command, "search", RARE]), 500),
        "search, whole command, an English word that is nowhere": (process([*command, "search", "jitter"]), 500),
        "search, first hit": (lambda: next(search(root, COMMON, now, Exclusion())), 100),
        "search, last hit in the archive": (lambda: _through_the_archive(root, now), 100),
        "review of a full week, whole command": (
            process([*command, "review", "--week", now.date() - timedelta(days=7)]),
            500,
        ),
        "digest of four hours, off the question's path": (
            lambda: digest(gather(root, now - timedelta(hours=4), now, Exclusion())),
            None,
        ),
    }
    times = side_by_side(*(job for job, _ in jobs.values()), rounds=5)
    return [Row(what, taken, most=most) for (what, (_, most)), taken in zip(jobs.items(), times, strict=True)]


def _through_the_archive(root, now):
    return list(search(root, RARE, now, Exclusion(), cancelled=lambda: True))
