"""Reading requests. Only the front matter says how one stands."""

import os
import re
import unicodedata
import zlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from tui.base import clock
from tui.base.files import read_text, signature
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem, naming
from tui.base.words import span, tr
from tui.records import front_matter
from tui.records.cowork.status import ENDED, LABELS, status_of
from tui.records.cowork.waiting import SECTION, without_waiting

STEM = "cowork-pending"
_NAME = re.compile(rf"{STEM}(?:-(.+))?\.md", re.IGNORECASE)
# A line that means the same to YAML and to a split at the colon. `status` has no time to import YAML.
_PLAIN_FIELD = re.compile(r"""([A-Za-z_][\w-]*):(?: +(?:"([^"\\]*)"|'([^']*)'|(\w[^#]*+)))? *""")
_STATUS_LINE = re.compile(r"^[*_`]*status[*_`]*[ \t]*[:：](.*)", re.MULTILINE | re.IGNORECASE)
# Models write our keys as Markdown, such as `**status**:` and `- status:`.
_DRESSED_KEY = (
    r"(?im)^(?:[-*] )?[*_`]*(id|status|review_output|private|[a-z]+_(?:at|by|reason))[*_`]*[ \t\xa0]*[:：]"
    r"(?:[*_`]+(?=\s))?[ \t\xa0\u3000]*"
)
_HEADING = re.compile(r"^#{1,6}[^\S\n]++(.+)", re.MULTILINE)
# A worker may write the front matter anew, without our keys. The body still names the result after the id.
_ID_IN_BODY = re.compile(r"`review_output: ops/active/cowork-result-([\da-f-]{18})\.md`")
_TITLE_WITHIN = 20_000
_CLOCK_SLACK = timedelta(minutes=1)
_TIME_TO_SAVE = 15 * 60
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "JST": 9}


class Request(NamedTuple):
    path: Path
    tree: Path
    id: str
    """The front matter's. A request without one goes by its file name, or by a digest of its title."""
    title: str
    status: str
    """One of those in `status.py`, or an unknown word as it was written, which leaves the request open."""
    created: datetime
    ended: datetime | None
    deadline: datetime | None
    fields: dict[str, str]
    body: str

    @property
    def is_open(self) -> bool:
        return self.status not in ENDED

    @property
    def is_private(self) -> bool:
        """It holds words of the chart."""
        return self.fields.get("private", "").lower() == "true"

    @property
    def label(self) -> str:
        return str(LABELS.get(self.status) or one_line(self.status, 40))

    @property
    def reason(self) -> str:
        """Why it was cancelled, or failed."""
        keys = ("cancelled_reason", "canceled_reason", "failed_reason", "reason", "error")
        return next(filter(None, map(self.fields.get, keys)), "")

    def overdue(self, now: datetime) -> bool:
        return self.is_open and self.deadline is not None and now >= self.deadline

    def remaining(self, now: datetime) -> timedelta | None:
        """Rounded up to the minute. None for a request that has ended, has no deadline or is overdue."""
        if self.is_open and self.deadline and now < self.deadline:
            return timedelta(minutes=-((now - self.deadline) // timedelta(minutes=1)))
        return None

    def time_left(self, now: datetime) -> str:
        """`48m left`, `overdue`, or empty."""
        if left := self.remaining(now):
            return tr(f"{span(left)} left", f"残り{span(left)}")
        return tr("overdue", "期限切れ") if self.overdue(now) else ""

    @property
    def stray_status(self) -> str:
        """An ending that was written in the body, where it does not count."""
        return next((word.strip() for word in _STATUS_LINE.findall(self.body) if status_of(word[:100]) in ENDED), "")


def active_folder(tree: Path) -> Path:
    return tree / "ops" / "active"


def archive_folder(tree: Path) -> Path:
    return tree / "ops" / "archive"


def is_request_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def request_files(folder: Path) -> list[Path]:
    with naming(folder), suppress(FileNotFoundError, NotADirectoryError):
        return [folder / name for name in sorted(os.listdir(folder)) if is_request_name(name)]
    return []


def read_requests(tree: Path, *, archived: bool = False) -> tuple[list[Request], list[Problem]]:
    """Those in `ops/active/`, and if asked those in `ops/archive/`, newest first."""
    folders = [active_folder(tree), archive_folder(tree)] if archived else [active_folder(tree)]
    try:
        return read_each((path for folder in folders for path in request_files(folder)), tree)
    except Problem as problem:
        return [], [problem]


def read_each(paths: Iterable[Path], tree: Path) -> tuple[list[Request], list[Problem]]:
    requests, problems = [], []
    for path in paths:
        try:
            requests.append(read_request(path, tree))
        except Problem as problem:
            if os.path.lexists(path):  # Else it was moved since the folder was listed.
                problems.append(problem)
    return sorted(requests, key=lambda request: request.created, reverse=True), problems


def ended_between(tree: Path, start: datetime, end: datetime) -> list[Request]:
    """Those that ended at or after `start` and before `end`, dismissed or not, oldest first.

    A worker writes down the time and saves a little later. The save counts then, or no digest would tell of it.
    """
    earliest, saved = (start - _CLOCK_SLACK).timestamp(), dict[Path, float]()

    def changed(path: Path | str) -> float:
        return seen[2] / 1e9 if (seen := signature(path)) else 0

    # None ends after its file was last saved, or after it was put away, so older files need not be opened.
    for folder in (active_folder(tree), *[archive_folder(tree)] * (changed(archive_folder(tree)) >= earliest)):
        with suppress(OSError):
            names = filter(is_request_name, os.listdir(folder))
            saved |= {folder / name: at for name in names if (at := changed(f"{folder}/{name}")) >= earliest}
    ended = []
    for request in read_each(saved, tree)[0]:
        if request.ended:
            claimed, seen = request.ended.timestamp(), saved[request.path]
            ended.append((seen if seen - claimed < _TIME_TO_SAVE else claimed, request))
    return [
        request for at, request in sorted(ended, key=lambda pair: pair[0]) if start.timestamp() <= at < end.timestamp()
    ]


def read_request(path: Path, tree: Path) -> Request:
    return parse_request(read_text(path), path, tree)


def parse_request(text: str, path: Path, tree: Path) -> Request:
    """`text` is the file's, with `\\n` line ends. The file's own time stands in for dates that it does not give."""
    fields, body = _split(text, path)
    with naming(path):
        saved = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    status = status_of(fields.get("status", ""))
    created = _moment(fields.get("created_at", ""), saved)
    ended = None
    if status in ENDED:
        ended = _moment(next(filter(None, map(fields.get, ("completed_at", "cancelled_at", "failed_at"))), ""), saved)
        # A worker may not know the time, or our zone.
        if ended is None or (created and ended < created) or ended > saved + _CLOCK_SLACK:
            ended = saved
    title = one_line(fields.get("title") or _title(body))
    if not fields.get("id") and (asked_for := _ID_IN_BODY.findall(body)):
        fields["id"] = asked_for[-1]
    named = _NAME.fullmatch(path.name)
    identifier = one_line(fields.get("id", "")) or (named and named[1]) or f"{zlib.crc32(title.encode()):08x}"
    deadline = _moment(fields.get("due_at", ""), saved) or _announced_deadline(body, saved)
    return Request(
        path, tree, identifier, title or path.name, status, created or ended or saved, ended, deadline, fields, body
    )


def _title(body: str) -> str:
    """A request without an id is known by it, so the waiting section must not change it."""
    start = without_waiting(body[:_TITLE_WITHIN])
    return heading[1] if (heading := _HEADING.search(start)) else start.lstrip().partition("\n")[0]


def _split(text: str, path: Path) -> tuple[dict[str, str], str]:
    block = front_matter.find_block(text)
    if "\r" in text and "\n" not in text.strip():
        cause = tr(
            "lines end in CR alone; save it with LF or CRLF", "改行が CR だけです。LF か CRLF で保存し直してください"
        )
        raise file_problem(path, cause)
    if block is None:
        # Plain text is a request that nobody has answered, unless it is half saved or its status is out of place.
        if text.lstrip()[:2] in ("", "-", "--") or _STATUS_LINE.search(text) or path.is_symlink():
            raise file_problem(
                path,
                tr(
                    "no complete front matter; start the file with the lines `---`, `status: ...` and `---`",
                    "フロントマターがないか、途中で切れています。先頭を `---`、`status: ...`、`---` の行にしてください",
                ),
            )
        return {}, text
    head = text[block.start : block.end]
    if re.search(r"(?m)^[-*_`]|\xa0", head):
        head = re.sub(_DRESSED_KEY, r"\1: ", head)
    fields = _fields(head, path)
    # A worker that adds its status and leaves ours in place has still answered.
    if len(written := _STATUS_LINE.findall(head)) > 1:
        fields["status"] = max(reversed(written), key=lambda word: status_of(word) in ENDED)
    return fields, text[block.body :]


def _fields(head: str, path: Path) -> dict[str, str]:
    if len(head.encode()) <= front_matter.LIMIT:
        lines = [_PLAIN_FIELD.fullmatch(line) for line in head.split("\n") if line]
        if all(lines):
            return {line[1].lower(): (line[2] or line[3] or line[4] or "").strip() for line in lines if line}
    return {key: _scalar(value) for key, value in front_matter.read_fields(head, path).items()}


def _scalar(value: object) -> str:
    """Of several results, the first."""
    return str(value[0] if isinstance(value, list) and value else value or "").strip()


def _moment(written: str, saved: datetime) -> datetime | None:
    if not written:
        return None
    with suppress(ValueError, OverflowError):
        if len(written) > len("2026-05-20") and 1970 < (exact := datetime.fromisoformat(written)).year < 9000:
            return exact.astimezone()
    with suppress(ValueError, OverflowError):
        pattern = rf"{clock.MOMENT}(?:\.\d+)?\s*\(?(?:(?:UTC|GMT)?(?P<offset>[+-]\d\d:?\d\d)|(?P<zone>[A-Z]+))?"
        if match := re.search(pattern, " ".join(unicodedata.normalize("NFKC", written[:300]).split()), re.IGNORECASE):
            naive = clock.moment_in(match)
            if match["hour"] is None and naive.date() == saved.date():
                return saved
            hours = _ZONES.get((match["zone"] or "").upper())
            offset = match["offset"] or ("" if hours is None else f"+{hours:02}:00")
            return datetime.fromisoformat(naive.isoformat() + offset).astimezone()
    return None


def _announced_deadline(body: str, saved: datetime) -> datetime | None:
    """Other tools give the time limit only in the waiting section."""
    section = SECTION.search(body)
    limit = section and re.search(r"(\d{1,6}(?:\.\d+)?) ?(?:分|min)", section["times"][:300])
    start = section and _moment(section["times"], saved)
    return start + timedelta(minutes=float(limit[1])) if start and limit else None
