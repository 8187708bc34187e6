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
        ("木曜", "2026-08-13", "2026-08-06"),
        ("明日 午後3時半", "2026-08-11 15:30", "2026-08-11 15:30"),
        ("tomorrow 3pm", "2026-08-11 15:00", "2026-08-11 15:00"),
        ("25:00", "2026-08-11 01:00", "2026-08-11 01:00"),
        ("2026-08-10T00:00:00Z", "2026-08-10 09:00", "2026-08-10 09:00"),
    ],
)
def test_dates_read_as_people_type_them(typed, ahead, behind):
    assert [str(parse_when(typed, MONDAY, ahead=way))[:16] for way in (True, False)] == [ahead, behind]


@pytest.mark.parametrize("typed", ["soon", "13/8", "2026-02-30", "31:00", "0001-01-01", "08/10/2026"])
def test_what_is_no_date_is_quoted_back(typed):
    with pytest.raises(Problem, match=typed):
        parse_when(typed, MONDAY)
