"""A review in words. Lists, with no tables, because most chats show a Markdown table as a jumble."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from tui.base import clock
from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import short_day, tr
from tui.insight.action_phrases import look_over, mend_verify, read_result_of, take_up
from tui.insight.activity import Work
from tui.insight.digest import counts, counts_of, listed, sessions_count, times
from tui.insight.finished_sessions import result_of, task_of
from tui.insight.ownership import nobodys
from tui.insight.plan_status import outcome
from tui.insight.review import Review
from tui.insight.review_actions import carried
from tui.records.chart.entries import TEXT_LIMIT, Entry
from tui.records.chart.history import OUTCOMES, Past
from tui.records.cowork.status import COMPLETED
from tui.records.sessions.session import Session, Spent

Quote = Callable[[str], str]
_MOST_OF_A_KIND = 10
_BAR = 20
# What Markdown, Obsidian or a chat would make a link, an embed, a tag, a mention or emphasis of.
_MARKUP = re.compile(r"[\\`*\[\]<>~$@#&]|(?<![^\W_])_|_(?![^\W_])|%%|==|^[-+]|^\d+[.)]")

# What would fetch a picture, hide the rest of the report, or call on a whole channel.
_INTRUSIVE = re.compile(r"!\[|<[A-Za-z!?/@#]|%%|(?<!\w)@\w|^(?:#+ |```|~~~)")


class Line(NamedTuple):
    text: str
    nested: bool = False
    subject: str = ""
    """What the line is about, without its label, for making a next action or a memo of it."""
    project: Project | None = None


class ReviewSection(NamedTuple):
    title: str
    lines: Sequence[Line]


def sections(review: Review, quote: Quote = str) -> list[ReviewSection]:
    """Those that have something in them. Text that is not the user's own goes through `quote`."""

    def quoted(text: str) -> str:
        return quote(one_line(text))

    def own(text: str) -> str:
        """The user's links and emphasis are kept. But a memo may be an agent's, and an action a model's."""
        text = one_line(" / ".join(line.strip() for line in text.split("\n") if line.strip()), TEXT_LIMIT)
        return quote(text) if _INTRUSIVE.search(text) else text

    as_of = "" if review.period.holds(review.now) else short_day(review.now.date())
    still_open = (
        tr(f"Still open on {as_of}", f"残っていること ({as_of} 時点)") if as_of else tr("Still open", "残っていること")
    )
    found = {
        tr("What I meant to do, and what came of it", "予定と結果"): _actions(review, own),
        tr("Findings", "発見と判断"): _dated(review, review.findings, own),
        tr("Agent sessions", "エージェントのセッション"): _sessions(review, quoted),
        tr("Memos", "メモ"): _dated(review, review.memos, own),
        tr("By project", "プロジェクト別"): _projects(review, quoted),
        still_open: _open(review, quoted, own),
    }
    return [ReviewSection(title, filled) for title, lines in found.items() if (filled := list(lines))]


def nothing_recorded() -> str:
    return tr("Nothing was recorded.", "記録はありません。")


def document(review: Review, found: Sequence[ReviewSection], after: Sequence[str] = (), gap: str = "\n\n") -> str:
    """`gap` is what follows a heading."""
    blocks = [
        f"## {title}{gap}" + "\n".join(f"{'    ' * line.nested}- {line.text}" for line in lines)
        for title, lines in found
    ]
    title = review.period.title + f" ({literal(review.project)})" * bool(review.project)
    return "\n\n".join([f"# {title}", *([*blocks, *after] or [nothing_recorded()])]) + "\n"


def markdown(review: Review) -> str:
    blocks = []
    hours = review.edits_by_hour()
    if busy := [hour for hour, edits in enumerate(hours) if edits]:
        if review.period.length > 1:
            days = {f"{day:%m-%d}": edits for day, edits in review.edits_by_day().items() if day <= review.now.date()}
            blocks += [f"## {tr('Edits by day', '日別の編集')}", _bars(days)]
        span = {f"{hour:02}:00": hours[hour] for hour in range(busy[0], busy[-1] + 1)}
        blocks += [f"## {tr('Edits by hour', '時間帯別の編集')}", _bars(span)]
    return document(review, sections(review, literal), blocks)


def _bar(value: int, most: int) -> str:
    """Anything at all gets at least one block."""
    return "█" * -(-value * _BAR // most) if most else ""


def _bars(values: Mapping[str, int]) -> str:
    most = max(values.values())
    rows = (f"{label} {value:>{len(f'{most:,}')},} {_bar(value, most)}".rstrip() for label, value in values.items())
    return "\n".join(["```", *rows, "```"])


def literal(text: str) -> str:
    """A code span is shown as it is everywhere, whereas a chat shows the backslash of an escape."""
    if not _MARKUP.search(text):
        return text
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " * ("`" in text)
    return f"{ticks}{space}{text}{space}{ticks}"


def _when(review: Review, at: datetime | None) -> str:
    if at is None:
        return ""
    return f"{at:%H:%M}" if review.period.days == [at.date()] else f"{short_day(at.date())} {at:%H:%M}"


def _actions(review: Review, own: Quote) -> Iterator[Line]:
    def result(past: Past) -> str:
        return str(OUTCOMES[past.outcome]) if past.outcome else own(past.account)

    for meant in carried(review.actions):
        first, results = meant.reports[0], filter(None, map(result, meant.reports))
        steps = [
            text + f" ({times(number)})" * (number > 1) for text, same in groupby(results) if (number := len([*same]))
        ]
        yield Line(" → ".join([f"{_when(review, first.set_at)} {own(first.action)}", *steps]), subject=first.action)
        accounts = dict.fromkeys(past.account for past in meant.reports if past.account and past.outcome)
        yield from (Line(own(account), True, account) for account in accounts)


def _dated(review: Review, entries: Sequence[Entry], own: Quote) -> Iterator[Line]:
    for entry in entries:
        yield Line(f"{_when(review, entry.stamp and entry.stamp.at)} {own(entry.body)}", subject=entry.body)


def _sessions(review: Review, quoted: Quote) -> Iterator[Line]:
    """Sessions of one task are one line. Of many tasks, those that took longest are listed."""
    start, end = (moment.timestamp() for moment in clock.day_range(review.period.first, review.period.length))

    def spent(sessions: Sequence[Session]) -> list[Spent]:
        return [session.spent_between(start, end) for session in sessions]

    for work in review.activity.work:
        tasks: dict[str, list[Session]] = {}
        for session in work.sessions:
            tasks.setdefault(task_of(session), []).append(session)
        if not tasks:
            continue
        name = quoted(review.activity.name_of(work.project))
        yield Line(
            f"{name}: {listed([sessions_count(work.sessions), *_cost(spent(work.sessions))])}", project=work.project
        )
        longest = sorted(tasks, key=lambda task: -sum(each.seconds for each in spent(tasks[task])))[:_MOST_OF_A_KIND]
        for task, sessions in tasks.items():
            if task in longest:
                last = sessions[-1]
                figures = listed([*[sessions_count(sessions)] * (len(sessions) > 1), *_cost(spent(sessions))])
                result = quoted(result_of(last, 120)) if last.last_at < end and last.ending != "open" else ""
                text = quoted(task) + f" ({figures})" * bool(figures) + f": {result}" * bool(result)
                yield Line(text, True, task, work.project)
        if shorter := len(tasks) - len(longest):
            yield Line(
                tr(f"{shorter:,} shorter, not listed", f"これより短い {shorter:,} 件は省略"), True, "", work.project
            )


def _cost(parts: Sequence[Spent]) -> list[str]:
    """`1h 20m` and `1.2M tokens in, 8k out`, as far as they are known."""
    seconds, read, written = (
        sum(column) for column in zip(*((s.seconds, s.input, s.output) for s in parts), strict=True)
    )
    hours, minutes = divmod(max(1, round(seconds / 60)), 60)
    time = tr(f"{hours}h {minutes}m", f"{hours}時間{minutes}分") if hours else tr(f"{minutes}m", f"{minutes}分")
    tokens = tr(
        f"{_short(read)} tokens in, {_short(written)} out", f"入力 {_short(read)}・出力 {_short(written)} トークン"
    )
    return [*[time] * bool(seconds), *[tokens] * bool(read or written)]


def _short(number: float) -> str:
    if number < 10_000:
        return f"{number:,.0f}"
    return f"{number / 1000:.0f}k" if number < 999_500 else f"{number / 1e6:,.1f}M"


def _projects(review: Review, quoted: Quote) -> Iterator[Line]:
    for work in review.activity.work:
        if summary := counts_of(work):
            name = review.activity.name_of(work.project)
            head = Line(f"{quoted(name)}: {summary}")
            yield from (each._replace(project=work.project) for each in (head, *_details(work, name, quoted)))
    if stray := review.activity.stray_logs:
        yield Line(f"{tr('Other', 'その他')}: {counts(logs=len(stray))}")
        logs = _some([(tr("Log", "ログ"), log.title) for log in stray], quoted)
        yield from (each._replace(project=nobodys(stray[-1].path)) for each in logs)


def _details(work: Work, name: str, quoted: Quote) -> Iterator[Line]:
    if work.hotspots:
        files = listed(f"{quoted(spot.path)} {times(spot.count)}" for spot in work.hotspots[:3])
        yield Line(f"{tr('Most edited', '編集の多いファイル')}: {files}", True, look_over(work.hotspots[0].path, name))
    yield from _some([(tr("Finished", "完了"), item.text) for item in work.finished], quoted)
    yield from _some([(tr("Commit", "コミット"), commit.subject) for commit in work.commits], quoted)
    answered = {each.title for each in work.results if each.status == COMPLETED}
    for line in _some([(f"{tr('Request', '依頼')} ({each.label})", each.title) for each in work.results], quoted):
        yield line._replace(subject=read_result_of(line.subject)) if line.subject in answered else line
    yield from _some([(tr("Log", "ログ"), log.title) for log in work.logs], quoted)


def _some(labelled: list[tuple[str, str]], quoted: Quote) -> Iterator[Line]:
    """The latest few."""
    if earlier := len(labelled[:-_MOST_OF_A_KIND]):
        yield Line(
            f"{labelled[0][0]}: " + tr(f"{earlier:,} earlier, not listed", f"これより前の {earlier:,} 件は省略"), True
        )
    yield from (Line(f"{label}: {quoted(text)}", True, text) for label, text in labelled[-_MOST_OF_A_KIND:])


def _open(review: Review, quoted: Quote, own: Quote) -> Iterator[Line]:
    if action := review.next_action:
        yield Line(f"{tr('Next action', '次のアクション')}: {own(action.body)}", subject=action.body)
    for entry in review.waiting:
        yield Line(f"{tr('Waiting', '待ち')}: {own(entry.body)}", subject=entry.body)
    for work in review.activity.work:
        plain = review.activity.name_of(work.project)
        name = quoted(plain)
        for tally, item, failure in work.plans if work.happened else ():
            if item:
                label = tr(f"{name}, next in the plan ({tally})", f"{name} の計画の次の項目 ({tally})")
                yield Line(f"{label}: {quoted(item)}", False, take_up(item, plain), work.project)
            if failure:
                text = tr(f"{name}, verify: ", f"{name} の検証: ") + outcome(failure)
                yield Line(text, False, mend_verify(plain), work.project)
        for request in work.requests:
            if request.is_open and request.created < review.activity.now:
                label = tr(f"{name}, request ({quoted(request.label)})", f"{name} の依頼 ({quoted(request.label)})")
                yield Line(f"{label}: {quoted(request.title)}", False, request.title, work.project)
