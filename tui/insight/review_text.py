"""A review in words. Lists, with no tables, because most chats show a Markdown table as a jumble."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import short_day, tr
from tui.insight.action_phrases import look_over, mend_verify, read_result_of, take_up
from tui.insight.activity import Work
from tui.insight.digest import counts, counts_of, listed, times
from tui.insight.ownership import nobodys
from tui.insight.plan_status import outcome, tally
from tui.insight.review import Review
from tui.records.chart.entries import TEXT_LIMIT
from tui.records.chart.history import OUTCOMES
from tui.records.cowork.status import COMPLETED

Quote = Callable[[str], str]
_MOST_OF_A_KIND = 10
_BAR = 20
# What Markdown, Obsidian or a chat would make a link, an embed, a tag, a mention or emphasis of.
_MARKUP = re.compile(r"[\\`*\[\]<>~$@#&]|(?<![^\W_])_|_(?![^\W_])|%%|==|^[-+]|^\d+[.)]")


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

    as_of = "" if review.period.holds(review.now) else short_day(review.now.date())
    still_open = (
        tr(f"Still open on {as_of}", f"残っていること ({as_of} 時点)") if as_of else tr("Still open", "残っていること")
    )
    found = {
        tr("What I meant to do, and what came of it", "予定と結果"): _actions(review),
        tr("Findings", "気づき"): _findings(review),
        tr("Memos", "メモ"): (Line(f"{_when(review, at)} {_own(memo)}", subject=memo) for at, memo in review.memos),
        tr("By project", "プロジェクト別"): _projects(review, quoted),
        still_open: _open(review, quoted),
    }
    return [ReviewSection(title, filled) for title, lines in found.items() if (filled := list(lines))]


def nothing_recorded() -> str:
    return tr("Nothing was recorded.", "記録はありません。")


def markdown(review: Review) -> str:
    blocks = [f"# {review.period.title}"]
    for title, lines in sections(review, _literal):
        blocks += [f"## {title}", "\n".join(f"{'    ' * line.nested}- {line.text}" for line in lines)]
    hours = review.edits_by_hour()
    if busy := [hour for hour, edits in enumerate(hours) if edits]:
        if review.period.length > 1:
            days = {f"{day:%m-%d}": edits for day, edits in review.edits_by_day().items() if day <= review.now.date()}
            blocks += [f"## {tr('Edits by day', '日別の編集')}", _bars(days)]
        span = {f"{hour:02}:00": hours[hour] for hour in range(busy[0], busy[-1] + 1)}
        blocks += [f"## {tr('Edits by hour', '時間帯別の編集')}", _bars(span)]
    return "\n\n".join(blocks if blocks[1:] else [*blocks, nothing_recorded()]) + "\n"


def _bar(value: int, most: int) -> str:
    """Anything at all gets at least one block."""
    return "█" * -(-value * _BAR // most) if most else ""


def _bars(values: Mapping[str, int]) -> str:
    most = max(values.values())
    rows = (f"{label} {value:>{len(f'{most:,}')},} {_bar(value, most)}".rstrip() for label, value in values.items())
    return "\n".join(["```", *rows, "```"])


def _literal(text: str) -> str:
    """A code span is shown as it is everywhere, whereas a chat shows the backslash of an escape."""
    if not _MARKUP.search(text):
        return text
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    space = " " * ("`" in text)
    return f"{ticks}{space}{text}{space}{ticks}"


def _own(text: str) -> str:
    return one_line(" / ".join(line.strip() for line in text.split("\n") if line.strip()), TEXT_LIMIT)


def _when(review: Review, at: datetime | None) -> str:
    if at is None:
        return ""
    return f"{at:%H:%M}" if review.period.days == [at.date()] else f"{short_day(at.date())} {at:%H:%M}"


def _actions(review: Review) -> Iterator[Line]:
    for past in review.actions:
        result = str(OUTCOMES[past.outcome]) if past.outcome else _own(past.account)
        text = f"{_when(review, past.set_at)} {_own(past.action)}"
        yield Line(f"{text} → {result}" if result else text, subject=past.action)


def _findings(review: Review) -> Iterator[Line]:
    for past in review.actions:
        if past.account and past.outcome:  # Without an outcome, the account already stands in its place.
            yield Line(f"{_own(past.action)}: {_own(past.account)}", subject=past.account)


def _projects(review: Review, quoted: Quote) -> Iterator[Line]:
    for work in review.activity.work:
        if work.happened:
            name = review.activity.name_of(work.project)
            head = Line(f"{quoted(name)}: {counts_of(work)}")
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


def _open(review: Review, quoted: Quote) -> Iterator[Line]:
    if action := review.next_action:
        yield Line(f"{tr('Next action', '次のアクション')}: {_own(action.body)}", subject=action.body)
    for work in review.activity.work:
        plain = review.activity.name_of(work.project)
        name = quoted(plain)
        for plan, item, failure in work.plans if work.happened else ():
            if item:
                label = tr(f"{name}, next in the plan ({tally(plan)})", f"{name} の計画の次の項目 ({tally(plan)})")
                yield Line(f"{label}: {quoted(item.text)}", False, take_up(item.text, plain), work.project)
            if failure:
                text = tr(f"{name}, verify: ", f"{name} の検証: ") + outcome(failure)
                yield Line(text, False, mend_verify(plain), work.project)
        for request in work.requests:
            if request.is_open and request.created < review.activity.now:
                label = tr(f"{name}, request ({quoted(request.label)})", f"{name} の依頼 ({quoted(request.label)})")
                yield Line(f"{label}: {quoted(request.title)}", False, request.title, work.project)
