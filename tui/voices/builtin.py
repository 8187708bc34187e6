"""The built-in voice: a question for any state of a check-in, at once and with no model."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import islice, takewhile

from tui.base.plain import one_line
from tui.base.words import Phrase, tr
from tui.checkin.change import PROPOSALS, proposal_text, writings
from tui.checkin.machine import outcome_of
from tui.checkin.state import Answers, CheckIn, Choice, Question
from tui.checkin.voice import Scene
from tui.records.chart.history import Outcome
from tui.voices.lines import line, sentences

CARRIED_DAYS = 3
_RECENT = timedelta(days=7)
_PROGRESS: dict[Outcome, Phrase] = {
    "done": Phrase("Done", "終わった"),
    "partly": Phrase("Partly done", "途中まで進んだ"),
    "stuck": Phrase("Stuck", "詰まっている"),
    "not started": Phrase("Not started", "まだ手を付けていない"),
    "other": Phrase("Did something else", "別のことをしていた"),
}


def ask(check_in: CheckIn, scene: Scene, say: str = "", offered: Sequence[Choice] = ()) -> Question:
    """`say` and `offered` are a model's. The choices that steer the check-in, and the read-back, are always ours."""
    answers = check_in.answers
    speak = partial(line, scene.persona, at=check_in.at, action=answers.asked.body if answers.asked else "")
    match answers.step:
        case "progress":
            opener = scene.opener
            if not (say or check_in.touched) and answers.asked and opener.action == answers.asked.body:
                say, offered = opener.question.text, opener.question.choices
            return Question(say or speak("progress"), _progress_choices(offered))
        case "next":
            choices = _without_repeats(_next_choices(check_in, scene, offered))
            return Question(say or _next_words(check_in, scene), choices)
        case "candidates":
            kept = [Choice(entry.body, "action", entry.body) for entry in scene.chart.entries("candidates")]
            none = Choice(tr("None of these", "どれでもない"), "go", "next")
            return Question(say or speak("candidates"), (*kept, none))
        case "park":
            keep, drop = tr("Yes, keep it", "はい、残す"), tr("No, let it go", "いいえ、残さない")
            return Question(speak("park"), (Choice(keep, "park"), Choice(drop, "discard")))
        case "confirm":
            details = tuple((writing.label, writing.text) for writing in writings(check_in, scene.chart))
            return Question(say or speak("confirm"), tuple(_confirm_choices(answers)), details)
        case "sort":
            note = Choice(tr("Add it as a note", "ひとことメモとして添える"), "note", answers.loose)
            return Question(speak("sort"), (_as_action(answers.loose), note, Choice(tr("Drop it", "捨てる"), "drop")))
        case "proposal":
            return _about_proposal(answers)
        case "talk":
            return Question(say or speak("talk"), tuple(_talk_choices(answers, offered)))
        case "smaller" | "note":
            return Question(speak(answers.step))
        case "undo":
            return check_in.question


def ask_to_undo(details: tuple[tuple[str, str], ...]) -> Question:
    choices = Choice(tr("Undo it", "取り消す"), "undo"), Choice(tr("Leave it", "そのままにする"), "close")
    return Question(tr("Undo this save?", "この保存を取り消しますか？"), choices, details)


def farewell(check_in: CheckIn, scene: Scene) -> str:
    answers = check_in.answers
    return answers.farewell or line(scene.persona, "rest" if answers.action == "" else "farewell", check_in.at)


def _progress_choices(offered: Sequence[Choice]) -> tuple[Choice, ...]:
    """Each outcome keeps its number, however a model words it, so that `1` always means done."""
    tailored = {choice.value: choice for choice in reversed(offered) if choice.move == "outcome"}
    return tuple(tailored.get(key) or Choice(str(label), "outcome", key) for key, label in _PROGRESS.items())


def _open_action(answers: Answers) -> str:
    """The action that could be carried on."""
    return answers.asked.body if answers.asked and outcome_of(answers) != "done" and not answers.park else ""


def _days_carried(check_in: CheckIn, scene: Scene) -> int:
    if not (action := _open_action(check_in.answers)):
        return 0
    history = islice(scene.chart.history(), 200)
    run = takewhile(lambda past: past.action == action and past.outcome != "done", history)
    return len({past.reviewed_at.date() for past in run if past.reviewed_at} | {check_in.at.date()})


def _next_words(check_in: CheckIn, scene: Scene) -> str:
    answers, speak = check_in.answers, partial(line, scene.persona, at=check_in.at)
    reaction = ""
    if check_in.turns and check_in.turns[-1].answers.step == "progress":
        earlier = answers.outcome == "done" and _earlier_success(check_in, scene)
        reaction = speak("done_again", earlier=earlier) if earlier else speak(answers.outcome or "account")
    if (days := _days_carried(check_in, scene)) >= CARRIED_DAYS:
        return sentences(reaction, speak("carried", days=str(days)))
    return sentences(reaction, speak("carry_on" if _open_action(answers) else "next"))


def _earlier_success(check_in: CheckIn, scene: Scene) -> str:
    since, asked = check_in.at.replace(tzinfo=None) - _RECENT, check_in.answers.asked
    for past in islice(scene.chart.history(), 30):
        if (
            past.outcome == "done"
            and past.reviewed_at
            and past.reviewed_at > since
            and asked
            and past.action != asked.body
        ):
            return one_line(past.action, 40)
    return ""


def _next_choices(check_in: CheckIn, scene: Scene, offered: Sequence[Choice]) -> Iterator[Choice]:
    answers = check_in.answers
    if action := _open_action(answers):
        yield Choice(tr("Carry on with it", "このまま続ける"), "carry", action)
    if _days_carried(check_in, scene) >= CARRIED_DAYS:
        yield Choice(tr("Cut a smaller step", "小さな一歩に分ける"), "go", "smaller")
        yield Choice(tr("Park it and do something else", "いったん候補に回して、別のことをする"), "shelve")
        if scene.workplace:
            yield Choice(tr("Ask for a second opinion", "別のエージェントに意見を求める"), "opinion", scene.workplace)
    yield from offered
    yield from (choice for choice in scene.suggestions if not answers.asked or choice.value != answers.asked.body)
    if any(scene.chart.entries("candidates")):
        yield Choice(tr("Show my candidates", "候補を見る"), "go", "candidates")
    yield Choice(tr("Nothing for now", "今は決めない"), "nothing")


def _without_repeats(choices: Iterator[Choice]) -> tuple[Choice, ...]:
    first: dict[str, Choice] = {}
    for choice in choices:
        first.setdefault(choice.value if choice.move in ("carry", "action") else choice.label, choice)
    return tuple(first.values())


def _confirm_choices(answers: Answers) -> Iterator[Choice]:
    yield Choice(tr("Save", "保存する"), "save")
    if answers.action is not None:
        yield Choice(tr("Change the action", "アクションを変える"), "go", "next")
    yield Choice(tr("Add a note", "ひとこと添える"), "go", "note")
    if answers.theirs and answers.theirs != answers.asked and answers.action is not None:
        mine = tr("Use the action that I chose", "自分で決めた方にする")
        theirs = tr("Keep the changed action", "変更後のアクションのままにする")
        yield Choice(mine if answers.keep_theirs else theirs, "keep_theirs")
    if answers.own_words:
        yield Choice(tr("Use my own words", "自分の書いたとおりにする"), "action", answers.own_words, answers.own_words)
    for index, proposal in enumerate(answers.proposals):
        name = str(PROPOSALS[proposal.kind])
        label = tr(f"Edit or drop: {name.lower()}", f"「{name}」を直す・外す")
        yield Choice(label, "proposal", str(index), proposal_text(proposal))


def _about_proposal(answers: Answers) -> Question:
    proposal = answers.proposals[answers.editing]
    choices = Choice(tr("Drop it", "外す"), "drop"), Choice(tr("Keep it", "このままにする"), "note")
    text = tr("Drop this, or type it as it should be.", "外すか、正しい内容を入力してください。")
    return Question(text, choices, ((str(PROPOSALS[proposal.kind]), proposal_text(proposal)),))


def _as_action(text: str) -> Choice:
    return Choice(tr("Make it the next action", "次のアクションにする"), "action", text)


def _talk_choices(answers: Answers, offered: Sequence[Choice]) -> Iterator[Choice]:
    yield Choice(tr("Keep it as a memo", "メモに残す"), "memo", answers.loose)
    yield _as_action(answers.loose)
    yield from offered
    if answers.proposals:
        yield Choice(tr("Look over what could be saved", "保存する内容を確認する"), "go", "confirm")
    yield Choice(tr("That is all; keep nothing", "何も残さずに終える"), "close")
