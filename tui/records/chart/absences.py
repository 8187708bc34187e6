"""Lines such as `2026-08-13(木) 〜 2026-08-16(日)`."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from tui.base.clock import DAY, not_a_date
from tui.base.periods import Period, typed_periods, written_periods
from tui.base.problem import Problem
from tui.base.words import Language, tr
from tui.records.chart.entries import Entry
from tui.records.chart.stamps import MINUTE, OUR_STAMP, Stamp, our_stamp, write_stamp


class Absence(NamedTuple):
    """Wall-clock times with no zone; `end` is the first moment back."""

    start: datetime
    end: datetime
    gaps: tuple[Period, ...] = ()
    """Between the days of a list."""

    def covers(self, moment: datetime) -> bool:
        naive = moment.replace(tzinfo=None)
        return self.start <= naive < self.end and not any(gap.start <= naive < gap.end for gap in self.gaps)


def read_absence(line: str) -> Absence | None:
    """None when the dates cannot be read."""
    # What `away` writes is read without the patterns for all else, which `status` would have to compile.
    edges = [re.fullmatch(OUR_STAMP, edge) for edge in line.split(" 〜 ")]
    stamps = [stamp for edge in edges if edge and (stamp := our_stamp(edge))]
    if len(edges) == len(stamps) == 2:
        first, last = stamps
        return _joined([Period(first.at, last.at + DAY * (last.precision == DAY))])
    return _joined(written_periods(line))


def typed_absence(words: Sequence[str], now: datetime) -> Absence:
    """From the arguments of `away`, or from one line that holds them all."""
    absence = _joined(typed_periods(words, now))
    if absence and absence.end.year >= 9000:
        raise not_a_date(" ".join(words), now.date())
    if not absence or absence.end <= now.replace(tzinfo=None):
        raise Problem(
            tr(
                "that absence ends before it starts, or is over already; check the dates",
                "終わりが始まりより前か、すでに過ぎています。日付を確認してください",
            )
        )
    return absence


def write_absence(absence: Absence, language: Language) -> Entry:
    def edge(at: datetime, back: timedelta) -> str:
        return write_stamp(Stamp(at - back, DAY) if at.time() == time.min else Stamp(at, MINUTE), language)

    edges = [absence.start, *(at for gap in absence.gaps for at in gap), absence.end]
    spans = zip(edges[::2], edges[1::2], strict=True)
    return Entry("", ", ".join(f"{edge(start, timedelta())} 〜 {edge(end, DAY)}" for start, end in spans))


def _joined(periods: Sequence[Period]) -> Absence | None:
    spans = sorted(Period(*(at.replace(second=0, microsecond=0) for at in period)) for period in periods)
    gaps = [Period(one.end, other.start) for one, other in pairwise(spans)]
    if not spans or any(span.end <= span.start for span in spans) or any(gap.end < gap.start for gap in gaps):
        return None
    return Absence(spans[0].start, spans[-1].end, tuple(gap for gap in gaps if gap.start < gap.end))
