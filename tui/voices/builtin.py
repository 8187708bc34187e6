"""The built-in voice: a question for any state of a check-in, at once and with no model."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import islice, takewhile

from tui.base.plain import one_line
from tui.base.words import tr
from tui.checkin.change import writings
from tui.checkin.parts import edited_part
from tui.checkin.state import CheckIn, Choice, Question
from tui.checkin.voice import Reply, Scene
from tui.voices import choices
from tui.voices.lines import line, sentences

CARRIED_DAYS = 3
_RECENT = timedelta(days=7)


def ask(check_in: CheckIn, scene: Scene, reply: Reply | None = None) -> Question:
    """A model may word the question and offer more. The choices that steer, and the read-back, are always ours."""
    draft, opener = check_in.draft, scene.opener
    if draft.step == "undo":
        return check_in.question
    if (
        not (reply or check_in.touched)
        and draft.step == "progress"
        and draft.asked
        and opener.action == draft.asked.body
    ):
        reply = Reply(draft, opener.question.text, opener.question.choices, projects=opener.question.projects)
    reply = reply or Reply(draft)
    text = (
        reply.say
        if reply.say and reply.asks
        else sentences(reply.say or _reaction(check_in, scene), _words(check_in, scene))
    )
    offered = tuple(_choices(check_in, scene, reply.choices))
    return Question(text, offered, tuple(_details(check_in, scene)), reply.say, reply.projects)


def ask_to_undo(details: tuple[tuple[str, str], ...]) -> Question:
    offered = Choice(tr("Undo it", "取り消す"), "undo"), Choice(tr("Leave it", "そのままにする"), "close")
    return Question(tr("Undo this save?", "この保存を取り消しますか？"), offered, details)


def farewell(check_in: CheckIn, scene: Scene) -> str:
    draft = check_in.draft
    return draft.farewell or line(scene.persona, "rest" if draft.action == "" else "farewell", check_in.at)


def hint(check_in: CheckIn) -> str:
    """What the text box takes."""
    match check_in.draft.step:
        case "next" | "smaller" | "candidates" if check_in.question.choices:
            return tr("Type the next action, or a number", "次のアクションを入力するか、番号で選択")
        case "account":
            return tr("One line, or just Enter", "ひとこと入力（なければ Enter）")
    if check_in.question.choices:
        return tr("A number, or your own words", "番号か、自由に入力")
    return tr("Type here", "ここに入力")


def _words(check_in: CheckIn, scene: Scene) -> str:
    draft = check_in.draft
    speak = partial(line, scene.persona, at=check_in.at, action=draft.asked.body if draft.asked else "")
    match draft.step:
        case "progress" if check_in.touched and draft.account:
            return speak("outcome")
        case "account":
            return speak("what_happened")
        case "next" if (days := _days_carried(check_in, scene)) >= CARRIED_DAYS:
            return speak("carried", days=str(days))
        case "next" if choices.can_carry_on(draft):
            return speak("carry_on")
        case "waiting":
            return tr("Which one is over?", "もう待たなくてよいのはどれですか？")
        case "memos":
            return tr("Which memo?", "どのメモですか？")
        case "memo":
            return tr("What should become of this memo?", "このメモはどうしますか？")
        case "parts":
            return tr("What should change?", "どこを直しますか？")
        case "part":
            return tr("What should become of this?", "これはどうしますか？")
        case "retype":
            return tr("Type it as it should be.", "正しい内容に直してください。")
    return speak(draft.step)


def _reaction(check_in: CheckIn, scene: Scene) -> str:
    """To a report that was just given."""
    if not check_in.turns or check_in.draft.step not in ("next", "account"):
        return ""
    turn, speak = check_in.turns[-1], partial(line, scene.persona, at=check_in.at)
    if turn.choice.move == "outcome":
        earlier = turn.choice.value == "done" and _earlier_success(check_in, scene)
        return speak("done_again", earlier=earlier) if earlier else speak(turn.choice.value)
    return speak("account") if turn.draft.account != check_in.draft.account else ""


def _choices(check_in: CheckIn, scene: Scene, offered: Sequence[Choice]) -> Iterator[Choice]:
    draft = check_in.draft
    match draft.step:
        case "progress":
            yield from choices.outcomes(offered)
            yield from choices.accounts(draft, scene)
        case "outcome":
            yield from choices.outcomes(())
            yield Choice(tr("Leave it unsaid", "結果は書かない"), "onward" if draft.editing else "park")
        case "account":
            yield Choice(tr("Nothing to add", "特になし"), "onward")
            yield from (*offered, *choices.accounts(draft, scene))
        case "next":
            yield from choices.next_actions(
                draft, scene, offered, stalled=_days_carried(check_in, scene) >= CARRIED_DAYS
            )
        case "talk":
            yield from choices.for_a_talk(draft, offered)
        case "confirm":
            yield from choices.at_the_read_back(check_in)
        case _:
            yield from choices.on_a_detour(check_in, scene)


def _details(check_in: CheckIn, scene: Scene) -> Iterator[tuple[str, str]]:
    draft = check_in.draft
    if draft.step == "confirm":
        yield from ((writing.label, writing.text) for writing in writings(check_in, scene.chart))
    elif draft.step == "part":
        yield edited_part(draft)[1:3]
    elif draft.step == "memo":
        yield tr("Memo", "メモ"), check_in.memos[int(draft.editing)].body


def _days_carried(check_in: CheckIn, scene: Scene) -> int:
    asked = check_in.draft.asked
    if not (asked and choices.can_carry_on(check_in.draft)):
        return 0
    history = islice(scene.chart.history(), 200)
    run = takewhile(lambda past: past.action == asked.body and past.outcome not in ("done", "running"), history)
    return len({past.reviewed_at.date() for past in run if past.reviewed_at} | {check_in.at.date()})


def _earlier_success(check_in: CheckIn, scene: Scene) -> str:
    since, asked = check_in.at.replace(tzinfo=None) - _RECENT, check_in.draft.asked
    done = (past for past in islice(scene.chart.history(), 30) if past.outcome == "done")
    recent = (past.action for past in done if past.reviewed_at and past.reviewed_at > since)
    return next((one_line(action, 40) for action in recent if asked and action != asked.body), "")
