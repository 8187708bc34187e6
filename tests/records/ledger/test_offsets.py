from tests.support.home import itako
from tests.support.ledger import add, line


def test_a_time_with_an_offset_is_reported_in_utc_and_ordered_by_its_moment():
    stamps = {
        "/r/a.py": "2026-08-10T12:00:00+09:00",
        "/r/b.py": "2026-08-10T04:00:00Z",
        "/r/c.py": "2026-08-10T01:00:00-04:00",
    }
    add("2026-08-10", "".join(line(stamp, file) for file, stamp in stamps.items()))
    assert itako("ledger", "2026-08-10").stdout.splitlines() == [
        "2026-08-10T03:00:00Z  1x  main  /r/a.py",
        "2026-08-10T04:00:00Z  1x  main  /r/b.py",
        "2026-08-10T05:00:00Z  1x  main  /r/c.py",
    ]
