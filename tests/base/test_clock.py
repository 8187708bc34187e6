from datetime import date

import pytest

from tui.base.clock import parse_when
from tui.base.problem import Problem

MONDAY = date(2026, 8, 10)


@pytest.mark.parametrize(
    ("typed", "ahead", "behind"),
    [
        ("2026-08-13", "2026-08-13", "2026-08-13"),
        ("２０２６年８月１３日（木）", "2026-08-13", "2026-08-13"),
        ("20260813", "2026-08-13", "2026-08-13"),
        ("8/13", "2026-08-13", "2025-08-13"),
        ("Thursday", "2026-08-13", "2026-08-06"),
        ("Jan 8", "2027-01-08", "2026-01-08"),
        ("Thu, 13th of August 2026 at 9am", "2026-08-13 09:00", "2026-08-13 09:00"),
        ("2/29", "2028-02-29", "2024-02-29"),
        ("last monday", "2026-08-03", "2026-08-03"),
        ("next friday", "2026-08-14", "2026-08-14"),
        ("来週の金曜", "2026-08-21", "2026-08-21"),
        ("last week", "2026-08-03", "2026-08-03"),
        ("3 days ago", "2026-08-07", "2026-08-07"),
        ("おととい", "2026-08-08", "2026-08-08"),
        ("木曜", "2026-08-13", "2026-08-06"),
        ("明日 午後3時半", "2026-08-11 15:30", "2026-08-11 15:30"),
        ("tomorrow 3pm", "2026-08-11 15:00", "2026-08-11 15:00"),
        ("25:00", "2026-08-11 01:00", "2026-08-11 01:00"),
        ("2026-08-10T00:00:00Z", "2026-08-10 09:00", "2026-08-10 09:00"),
    ],
)
def test_dates_read_as_people_type_them(typed, ahead, behind):
    assert [str(parse_when(typed, MONDAY, ahead=way))[:16] for way in (True, False)] == [ahead, behind]


@pytest.mark.parametrize(
    "typed", ["soon", "13/8", "2026-02-30", "31:00", "0001-01-01", "08/10/2026", "wedding", "Feb 30"]
)
def test_what_is_no_date_is_quoted_back(typed):
    with pytest.raises(Problem, match=typed):
        parse_when(typed, MONDAY)
