from datetime import datetime, timedelta

from tests.support.cowork import by_hand
from tui.companion.cowork.news import News, claim, headline
from tui.records.cowork.request import read_request

OPENED = datetime.fromisoformat("2026-05-20 18:00:30+09:00")
LATER = OPENED + timedelta(hours=3)


def request(home, fields):
    return read_request(by_hand(home, fields), home)


def test_what_happened_before_the_app_was_opened_is_no_news(home):
    old = [request(home, "id: a\nstatus: done\ncompleted_at: 2026-05-20 17:59"),
           request(home, "id: b\nstatus: pending\ndue_at: 2026-05-20 17:59")]  # fmt: skip
    assert News(OPENED).among(old, LATER) == []


def test_each_missed_deadline_and_each_failed_run_is_told_once(home):
    news = News(OPENED)
    for fields in ("status: pending\ndue_at: 2026-05-20 19:00", "status: pending\ndue_at: 2026-05-20 20:00",
                   "status: failed\nfailed_at: 2026-05-20 20:10", "status: failed\nfailed_at: 2026-05-20 20:20",
                   "status: done"):  # fmt: skip
        found = request(home, f"id: a\n{fields}")
        assert [news.among([found], LATER), news.among([found], LATER)] == [[found], []]
        assert [claim(found), claim(found)] == [True, False]


def test_several_at_once_make_one_notice_that_counts_them(home):
    ended, late = request(home, "status: done"), request(home, "status: pending")
    assert headline([ended, ended]) == "2 cowork requests have ended"
    assert headline([late, late]) == "2 cowork requests are overdue"
    assert headline([ended, late]) == "2 cowork requests have ended or are overdue"
