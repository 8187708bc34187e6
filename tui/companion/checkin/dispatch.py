"""From a command to its step."""

from datetime import datetime

from msgspec.structs import replace

from tui.base.problem import Problem, tilde
from tui.base.words import tr
from tui.checkin.state import CheckIn, Choice, Question
from tui.companion.checkin import commands, timekeeping
from tui.companion.checkin.steps import Steps
from tui.companion.checkin.viewing import question_id
from tui.records.chart import vanished
from tui.records.chart.entries import tidy


def carry_out(steps: Steps, command: commands.Command, now: datetime) -> tuple[str, str]:
    """A line to show, and text for the text box."""
    notice = ""
    match command:
        case commands.Talk():
            steps.talk(now)
        case commands.Leave():
            if not (current := steps.open.read().check_in) or not current.touched:
                steps.journal.update(lambda old: replace(old, waiting=None))
        case commands.Answer(text, question):
            return steps.answer(*_shown(steps, question), text, now)
        case commands.Pick(index, question):
            return steps.answer(*_shown(steps, question), str(index + 1), now)
        case commands.Back():
            return "", steps.back()
        case commands.Skip():
            notice = timekeeping.skip(steps.journal, steps.cache.timetable, now)
        case commands.Later(length):
            notice = timekeeping.remind_later(steps.journal, length, now)
        case commands.Undo():
            notice = steps.undo(now)
        case commands.SetAction(text, project):
            steps.offer_action(text, _marks(project), now)
        case commands.Memo(text, project):
            notice = steps.memo(text, _marks(project), now)
        case commands.Reword(text):
            steps.reword(text)
            notice = tr("Reworded.", "書き直しました。")
        case commands.SaveNext(text):
            steps.save_at_once(now, Choice("", "action", tidy(text)))
        case commands.SaveDone(account):
            steps.save_at_once(now, Choice("", "outcome", "done", account=tidy(account)), Choice("", "nothing"))
        case commands.PutBack(entry):
            vanished.put_back(steps.root, entry)
            notice = tr("Put back.", "元に戻しました。")
        case commands.LetGo(entry):
            vanished.let_go(steps.root, entry)
    return notice, ""


def _shown(steps: Steps, question: str) -> tuple[CheckIn | None, Question | None]:
    """The check-in that an answer is for, and its question as the user saw it."""
    current = steps.current() if question else steps.open.read().aside
    if not question and not current:
        return None, None
    shown = int(question.partition("-")[0] or 0)
    if not current or question_id(current, shown) != question:
        raise Problem(tr("The question has changed; nothing was sent.", "質問が変わったため、送信しませんでした。"))
    return current, replace(current.question, choices=current.question.choices[:shown])


def _marks(project: str) -> tuple[str, ...]:
    return (tilde(project),) if project else ()
