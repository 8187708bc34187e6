"""Activity in words: a few lines for the greeting, and a fuller account for a model."""

from collections.abc import Iterable, Iterator, Sized
from itertools import zip_longest

from tui.base.masking import masked
from tui.base.plain import one_line
from tui.base.words import count, tr
from tui.insight.activity import Activity, Work
from tui.insight.finished_sessions import FinishedSession, finished_sessions, result_of, task_of
from tui.insight.plan_status import outcome
from tui.records.cowork.status import COMPLETED
from tui.records.sessions.session import STATES

WIDTH = 58
_EACH = 8


def digest(activity: Activity) -> list[str]:
    """At most three lines of WIDTH columns; none when nothing happened. Sessions lead, and counts follow."""
    work = activity.work
    logs = len(activity.stray_logs) + sum(len(each.logs) for each in work)
    totals = counts(
        commits=sum(len(each.commits) for each in work), items=sum(len(each.finished) for each in work), logs=logs
    )
    sessions, result = finished_sessions(activity), _results(activity)
    if not sessions:
        return [_cut(line, WIDTH) for line in (_edits(activity), totals, result) if line]
    told = [*(_session(activity, session) for session in sessions[: 1 if result else 2]), *filter(None, [result])]
    if len(sessions) == len(told) == 1:
        return [_cut(line, WIDTH) for line in (*told, _edits(activity), totals) if line]
    more = len(sessions) - len(told) + bool(result)
    parts = [tr(count(more, "more session"), f"ほかにセッション {more} 件")] if more else []
    parts += filter(None, (counts(edits=sum(each.edits for each in work)), *totals.split(listed(["", ""]))))
    while _width(listed(parts)) > WIDTH:
        parts.pop()
    return [*told, *filter(None, [listed(parts)])]


def _session(activity: Activity, session: FinishedSession) -> str:
    """`Clamp the jitter (api): 2 tests still fail`"""
    place = f" ({_cut(activity.name_of(session.project), 12)})"
    room = WIDTH - _width(place) - (min(_width(session.result) + 2, WIDTH // 2 - 4) if session.result else 0)
    return _cut(_cut(session.task, room) + place + f": {session.result}" * bool(session.result), WIDTH)


def counts(*, edits: int = 0, commits: int = 0, items: int = 0, logs: int = 0, results: int = 0) -> str:
    """`2 commits, 1 new log`: whichever are not zero."""
    parts = (
        (edits, tr(count(edits, "edit"), f"編集 {edits:,} 回")),
        (commits, tr(count(commits, "commit"), f"コミット {commits:,} 件")),
        (items, tr(f"{count(items, 'plan item')} finished", f"計画の完了 {items:,} 件")),
        (logs, tr(count(logs, "new log"), f"新しいログ {logs:,} 件")),
        (results, tr(f"{count(results, 'request')} ended", f"依頼の終了 {results:,} 件")),
    )
    return listed(text for number, text in parts if number)


def counts_of(work: Work) -> str:
    return counts(
        edits=work.edits,
        commits=len(work.commits),
        items=len(work.finished),
        logs=len(work.logs),
        results=len(work.results),
    )


def sessions_count(sessions: Sized) -> str:
    return tr(count(len(sessions), "session"), f"セッション {len(sessions):,} 件")


def listed(parts: Iterable[str]) -> str:
    return tr(", ", "、").join(parts)


def times(number: int) -> str:
    return tr(f"{number:,}x", f"{number:,}回")


def _width(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


def _cut(text: str, width: int) -> str:
    from rich.cells import set_cell_size

    return text if _width(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def _edits(activity: Activity) -> str:
    """`31 edits: api 24 (client.ts 14x), web 7`, with as many projects as fit, and never a number cut short."""
    busy = [work for work in activity.work if work.edits]
    if not busy:
        return ""
    top = max((work.hotspots[0] for work in busy), key=lambda spot: spot.count)
    busy.sort(key=lambda work: work.project.main != top.project.main)
    total = counts(edits=sum(work.edits for work in busy))

    def line(shown: int, room: int) -> str:
        parts = [
            _cut(activity.name_of(work.project), room) + f" {work.edits:,}" * (len(busy) > 1) for work in busy[:shown]
        ]
        parts[0] += f" ({_cut(one_line(top.file.name), room + 4)} {times(top.count)})"
        rest = len(busy) - shown
        return f"{total}: " + listed([*parts, tr(f"{rest} more", f"ほか {rest}")] if rest else parts)

    tries = [(shown, 16) for shown in range(min(len(busy), 4), 0, -1)] + [(1, room) for room in range(15, 2, -1)]
    return next((text for text in (line(*each) for each in tries) if _width(text) <= WIDTH), total)


def _results(activity: Activity) -> str:
    ended = [request for work in activity.work for request in work.results]
    if not ended:
        return ""
    latest = max(ended, key=lambda request: (request.status == COMPLETED, request.ended))
    came_back = tr("Came back: ", "結果が届きました: ")
    head = came_back if latest.status == COMPLETED else tr(f"Request {latest.label}: ", f"依頼が{latest.label}: ")
    more = tr(f" (and {len(ended) - 1} more)", f" (ほか {len(ended) - 1} 件)") if len(ended) > 1 else ""
    return head + _cut(latest.title, WIDTH - _width(head + more)) + more


def facts(activity: Activity, limit: int) -> str:
    """At most `limit` bytes of whole lines. When they do not all fit, each project keeps its first ones."""
    accounts = [list(_account(activity, work)) for work in activity.work if work.project in activity.projects]
    heading = tr(f"Since {activity.since:%Y-%m-%d %H:%M}:", f"{activity.since:%Y-%m-%d %H:%M} 以降:")
    room = limit - len(heading.encode())
    kept: list[list[str]] = [[] for _ in accounts]
    for rank, row in enumerate(zip_longest(*accounts)):
        for lines, line in zip(kept, row, strict=True):
            if line and len(lines) == rank and len(line.encode()) < room:
                lines.append(line)
                room -= len(line.encode()) + 1
    return "\n".join([heading, *(line for lines in kept for line in lines)]) if any(kept) else ""


def _account(activity: Activity, work: Work) -> Iterator[str]:
    def fact(label: str, text: str, limit: int = 160) -> str:
        return f"- {label}: {one_line(masked(text), limit)}"

    summary = counts_of(work) or (sessions_count(work.sessions) if work.sessions else tr("nothing new", "動きなし"))
    yield f"{tr('Project', 'プロジェクト')} {activity.name_of(work.project)}: {summary}"
    for session in work.needing_user[:_EACH]:
        asks = (session.live and session.live.question) or session.error
        yield fact(f"{tr('Session', 'セッション')} ({STATES[session.state]})", f"{task_of(session)}: {asks}")
    others = [session for session in work.sessions if session.key not in {each.key for each in work.needing_user}]
    for session in sorted(others, key=lambda session: session.last_at, reverse=True)[:_EACH]:
        result = str(STATES["working"]) if session.state == "working" else result_of(session)
        yield fact(tr("Session", "セッション"), f"{task_of(session)}: {result}".removesuffix(": "), 320)
    for request in work.results[-_EACH:]:
        yield fact(f"{tr('Request', '依頼')} ({request.label})", request.title)
    if work.hotspots:
        yield fact(
            tr("Most edited", "編集の多いファイル"), listed(f"{s.path} {times(s.count)}" for s in work.hotspots[:3])
        )
    for tally, item, failure in work.plans[:2]:
        if failure:
            yield fact(tr("Verify", "検証"), outcome(failure))
        if item:
            yield fact(f"{tr('Next in the plan', '計画の次の項目')} ({tally})", item)
    yield from (fact(tr("Finished", "完了"), item.text) for item in work.finished[::-1][:_EACH])
    yield from (fact(tr("Commit", "コミット"), commit.subject) for commit in work.commits[::-1][:_EACH])
    yield from (fact(tr("Log", "ログ"), log.title) for log in work.logs[::-1][:_EACH])
    for request in [request for request in work.requests if request.is_open][:_EACH]:
        yield fact(f"{tr('Request', '依頼')} ({request.label})", request.title)
