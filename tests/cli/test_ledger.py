import json
import random
import subprocess
from datetime import timedelta

from tests.support.home import configure, itako, repository
from tests.support.ledger import JQ_REPORT, add, line, needs, record
from tui.base import clock


def files(*arguments, **options):
    return [row["file"] for row in json.loads(itako("ledger", "--json", *arguments, **options).stdout)]


@needs("jq")
def test_the_plain_report_is_what_jq_prints_for_the_same_file():
    chance = random.Random(1)
    names = ["/a b ", "/A", "/é", "/e\u0301", "/😀", "/～", "/全\u3000角", '/"q"\\', "/t\tab"]
    names += [f"/f{n}" for n in range(2500)]
    for n in range(6000):
        file = names[n % len(names)] if n % 5 else "/busy"
        path = add("2026-08-10", line(f"2026-08-10T0{chance.randrange(4)}:00:00Z", file, f"ag-{chance.randrange(20)}"))
    expected = subprocess.check_output(["jq", "-rs", JQ_REPORT, path], text=True)
    assert itako("ledger", "2026-08-10", "--utc").stdout == itako("ledger", "2026/8/10").stdout == expected


def test_a_day_is_local_unless_utc_is_asked_for():
    record("2026-08-10T08:00:00+09:00", "/morning", agent="ag-7")
    record("2026-08-10T08:30:00+09:00", "/morning")
    record("2026-08-11T08:00:00+09:00", "/next")
    assert itako("ledger", "2026-08-10").stdout == "2026-08-09T23:30:00Z  2x  ag-7,main  /morning\n"
    assert files("2026-08-10", "--utc") == ["/next"]
    assert itako("ledger", "2026-08-01").stdout == "no ledger for 2026-08-01\n"
    assert files("2026-08-01") == []


def test_since_takes_a_time_on_the_day_a_date_or_a_length():
    record("2020-08-10T10:00:00+09:00", "/early")
    record("2020-08-10T14:00:00+09:00", "/late")
    record(clock.now() - timedelta(minutes=30), "/recent")
    assert files("2020-08-10", "--since", "13:00") == ["/late"]
    assert files("--since", "2020-08-10") == ["/early", "/late", "/recent"]
    assert files("--since", "2h") == ["/recent"]
    assert "not a date" in itako("ledger", "--since", "whenever", status=1).stderr


def test_filters_hotspots_and_exclusion(home):
    api, at = repository(home / "api"), "2026-08-10T12:00:00+09:00"
    record(at, api / "src/a.py", times=3)
    record(at, home / "web/b.py", agent="ag-7", session="s2")
    record(at, api / ".env", times=9)
    configure('[ledger]\nexclude = [".env"]')
    assert files(at, "--project", "api") == files(at, "--project", ".", cwd=api) == [f"{api}/src/a.py"]
    assert files(at, "--agent", "ag-7") == files(at, "--session", "s2") == [f"{home}/web/b.py"]
    assert itako("ledger", at, "--hot").stdout == "3x  08-10 12:00  api  src/a.py\n1x  08-10 12:00  web  b.py\n"
    assert files(at, "--hot") == [f"{api}/src/a.py", f"{home}/web/b.py"]


def test_a_file_name_is_only_text_and_bad_lines_are_counted_aside():
    record("2026-08-10T03:00:00Z", "/a\x1b[2J\nb")
    add("2026-08-10", b"torn\n\xff\n")
    done = itako("ledger", "2026-08-10")
    assert done.stdout == "2026-08-10T03:00:00Z  1x  main  /a␛[2J␊b\n"
    assert "2 bad lines" in done.stderr
