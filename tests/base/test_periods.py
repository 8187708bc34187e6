from contextlib import suppress
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.charts import at
from tui.base.clock import parse_when
from tui.base.periods import day_named, parse_length, parse_since, typed_periods, written_periods
from tui.base.problem import Problem

MONDAY = date(2026, 8, 10)


def shown(periods):
    def edge(moment):
        return f"{moment:%F %R}".removeprefix("2026-").removesuffix(" 00:00")

    return ", ".join(f"{edge(start)} to {edge(end)}" for start, end in periods)


WRITTEN = {
    "08-13 to 08-17": [
        "2026-08-13 thru 2026-08-16", "2026-08-13 − 2026-08-16", "2026-08-13 for 4 days", "2026-08-13, 4 days",
        "2026-08-13 (4 days)", "2026年8月13日から4日間", "2026年8月13日(木)から16日(日)まで 帰省", "2026/8/13-16",
        "Aug 13, 2026 - Aug 16, 2026", "Aug 13-16, 2026", "13–16 August 2026", "Thu, Aug 13th to Aug 16th, 2026",
        "[[2026-08-13]] → [[daily/2026-08-16|Sunday]]", "Trip: 2026-08-13 till Sunday", "帰省 2026/8/13〜8/16",
        "between 2026-08-13 and 2026-08-16", "**2026-08-13 .. 2026-08-16** (flight at 15:00)", "令和8年8月13日〜16日",
        "2026-08-13, until 2026-08-16", "2026-08-13-2026-08-16", "Thursday 13 August 2026 - Sunday 16 August 2026",
    ],
    "08-13 to 08-14": ["2026-08-13", "Thu 2026-08-13 - dentist", "2026-08-13, all day", "休み: 2026/8/13"],
    "08-13 15:00 to 08-13 17:00": [
        "2026-08-13 3-5pm", "2026-08-13 3pm-5pm", "2026-08-13 3pm to 5", "2026/8/13 15〜17時", "2026-08-13 15-17",
        "2026/8/13 午後3時から5時まで", "2026-08-13, 15:00–17:00", "Aug 13, 2026 at 3 p.m. for 2 hours",
        "2026-08-13 from 3 to 5pm", "2026-08-13 3:00-5:00 pm",
    ],
    "08-13 11:00 to 08-13 13:00": ["2026-08-13 11-1pm", "2026-08-13 11am-1pm"],
    "08-13 22:00 to 08-14 02:00": ["2026-08-13 22:00-02:00", "2026-08-13 10pm-2am", "2026/8/13 22時〜26時"],
    "08-13 12:00 to 08-14": ["2026-08-13(木) 午後", "2026-08-13 afternoon", "2026-08-13 (PM)"],
    "08-13 15:00 to 08-16 09:00": ["2026-08-13 15:00 - 2026-08-16 09:00", "2026/8/13 15時〜16日 9時"],
    "08-13 15:00 to 08-17": ["2026-08-13 15:00 - 8/16", "2026-08-13 15:00 - 16 Aug", "2026/8/13 15:00〜16日"],
    "08-13 to 08-14, 08-16 to 08-17": ["2026-08-13, 2026-08-16", "2026/8/13、16日", "2026-08-13 and 8/16"],
    "12-28 to 2027-01-04": ["Dec 28 - Jan 3, 2027", "2026/12/28〜1/3"],
    "1971-01-01 to 08-17": ["until 2026-08-16", "2026/8/16まで"],
    "": [
        "8/13 〜 8/16", "next friday", "2026-08-13 〜", "2026-08-13 to someday", "2026-02-30", "08/10/2026",
        "2026-08-13 trip, back on the 17th", "back 2026-08-17", "2026-08-13 2026-08-16", "2026-08-13 〜 8/32",
    ],
}  # fmt: skip


@pytest.mark.parametrize(("line", "meant"), [(line, meant) for meant, lines in WRITTEN.items() for line in lines])
def test_a_written_period_is_read_whole_or_not_at_all(line, meant):
    assert shown(written_periods(line)) == meant


TYPED = {
    "08-10 13:00 to 08-15": [["fri"], ["next", "friday"], ["Aug", "14"], ["until fri"], ["金曜まで"], ["5", "days"],
                             ["for 5 days"], ["5日間"], ["14日"]],
    "08-13 to 08-17": [["8/13", "8/16"], ["Aug", "13", "Aug", "16"], ["thu", "to", "sun"], ["木曜から日曜まで"],
                       ["8/13-16"], ["Aug", "13-16"], ["thu", "for", "4", "days"], ["8/13~8/16"]],
    "08-10 15:00 to 08-10 17:00": [["3-5pm"], ["15:00", "17:00"], ["15時から17時まで"]],
    "08-10 13:00 to 08-10 15:00": [["2h"], ["15:00"], ["till 3pm"]],
    "08-11 to 08-11 15:00": [["tomorrow", "15:00"]],
    "08-10 13:00 to 08-11 15:00": [["tomorrow 15:00"], ["3pm tomorrow"]],
    "08-17 to 08-24": [["next", "week"], ["来週"]],
    "08-11 12:00 to 08-12": [["明日の午後"], ["tomorrow", "afternoon"]],
    "08-14 to 08-15": [["on", "friday"]],
}  # fmt: skip


@pytest.mark.parametrize(
    ("words", "meant"), [(each, meant) for meant, lines in TYPED.items() for each in lines], ids=str
)
def test_a_typed_period_counts_from_now(words, meant):
    assert shown(typed_periods(words, at("13:00"))) == meant


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [("10m", 10), ("45", 45), ("2H", 120), ("1h30", 90), ("1.5 hours", 90), ("in half an hour", 30), ("３０分後", 30),
     ("1時間半", 90), ("1 hour and 5 minutes", 65)],
)  # fmt: skip
def test_a_length_reads_in_both_languages(typed, minutes):
    assert parse_length(typed) == timedelta(minutes=minutes)


@pytest.mark.parametrize("typed", ["", "0m", "-5m", "soon", "3 months", "am", "15:00"])
def test_what_is_no_length_is_refused(typed):
    with pytest.raises(Problem, match="not a length"):
        parse_length(typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2h", "11:00"),
        ("3日", "08-07 13:00"),
        ("90 min ago", "11:30"),
        ("last friday", "08-07 00:00"),
        ("9am", "09:00"),
    ],
)
def test_since_is_a_length_or_a_moment(typed, meant):
    assert parse_since(typed, at("13:00")) == at(meant)


@pytest.mark.parametrize(
    "memo",
    ["Thursday: release 2.1", "木曜：リリース", "木曜日:15時に提出", "thu 15:00: demo", "Aug 13:\nship", "8/13(木): x",
     "2026-08-13(Thu): x", "**Thursday:** x", "3日後: 確認"],
)  # fmt: skip
def test_a_memo_names_its_day_before_a_colon(memo):
    assert day_named(memo, MONDAY) == date(2026, 8, 13)


@pytest.mark.parametrize(
    "memo",
    ["Thursday was fine", "Wedding: rings", "Monitor: red", "金: 3万円", "8/9: went well", "2/30: x", "a\nthu: x"],
)
def test_other_memos_name_no_day(memo):
    assert day_named(memo, MONDAY) is None


PIECES = [
    "0001-01-01", "8999-12-31", "9999-12-31", "1971/1/1", "2/29", "31日", "0", "99", "9999", "weeks", "days ago",
    "-", "〜", ",", "Dec", "24", "2099", "25:00", "99:99", "pm", "午後", "for", "until", "next", "fri",
    "T23:59:00+23:00", "²", "٣", ":",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=6), st.sampled_from(["", " "]))
def test_any_words_give_a_time_or_a_problem(words, space):
    text, now = space.join(words), at("13:00")
    for period in written_periods(text):
        assert period.start.year > 1970
    day_named(text, MONDAY)
    for read in (lambda: typed_periods(words, now)[0].end, lambda: parse_since(text, now)):
        with suppress(Problem):
            assert read().astimezone() > datetime(1970, 1, 2).astimezone()
    with suppress(Problem):
        assert 1970 < parse_when(text, MONDAY).year <= 9000
