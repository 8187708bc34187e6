"""The chart and its archive, read for recall once and held only while somebody is talking."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from tui.base import places
from tui.base.files import signature
from tui.base.plain import one_line
from tui.base.problem import Problem
from tui.base.words import tr
from tui.checkin.state import CheckIn
from tui.insight.recall import Memory, Recalled
from tui.records.chart.chart import Chart, read_chart
from tui.records.chart.entries import Entry

_RECENTLY_FILED = timedelta(days=7)
_MOST_FILED = 20


class Recall:
    def __init__(self, root: Path) -> None:
        self._paths = root / places.CHART, root / places.ARCHIVE
        self._lock = threading.Lock()
        self._held: tuple[object, Memory, list[Entry]] | None = None

    def read(self) -> tuple[Memory, list[Entry]]:
        """With the memos that were filed last. A file that cannot be read is reported elsewhere."""
        with self._lock:
            versions = tuple(map(signature, self._paths))
            if not (held := self._held) or held[0] != versions:
                chart, archive = map(_or_empty, self._paths)
                held = self._held = (
                    versions,
                    Memory([chart, archive]),
                    list(islice(archive.entries("memos"), _MOST_FILED)),
                )
            return held[1:]

    def release(self) -> None:
        self._held = None

    def bearing_on(self, typed: str, action: str) -> Iterator[Recalled]:
        return self.read()[0].bearing_on(typed, action)

    def filed_memos(self, now: datetime) -> list[Entry]:
        since = now.replace(tzinfo=None) - _RECENTLY_FILED
        memos = self.read()[1]
        return [memo for at, memo in enumerate(memos) if at < 3 or ((stamp := memo.stamp) and stamp.at >= since)]

    def strong_match(self, check_in: CheckIn) -> tuple[str, ...]:
        """One quiet line about what was just typed, or none."""
        turn, asked = check_in.turns[-1], check_in.draft.asked
        if not turn.typed or turn.draft.editing:
            return ()
        found = (
            each for each in self.bearing_on(turn.said, asked.body if asked else "") if each.entry not in check_in.memos
        )
        best = next((each for each in islice(found, 3) if each.is_strong), None)
        # That the same action was on the list before is no news.
        if not best or best.entry.body == turn.said:
            return ()
        day = f" ({stamp.at:%Y-%m-%d})" if (stamp := best.entry.last_stamp) else ""
        return (tr(f"Earlier{day}: ", f"以前の記録{day}: ") + one_line(best.entry.body.removeprefix("- "), 240),)


def _or_empty(path: Path) -> Chart:
    with suppress(Problem):
        return read_chart(path)
    return Chart("", path)
