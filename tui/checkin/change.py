"""What saving writes. Each edit is made together with its line of the read-back, so the two cannot disagree."""

from collections.abc import Iterator
from typing import NamedTuple

from tui.base.problem import tilde
from tui.base.words import Phrase, count, tr
from tui.checkin.machine import leaves_unfinished, outcome_of
from tui.checkin.state import Answers, CheckIn, Proposal, ProposalKind
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, outcome_named, past_entry
from tui.records.chart.layout import Part
from tui.records.chart.stamps import NOTED, SET

PROPOSALS: dict[ProposalKind, Phrase] = {
    "outcome": Phrase("Outcome", "結果"),
    "summary": Phrase("Summary", "要約"),
    "note": Phrase("To remember", "会話の注意"),
    "candidate": Phrase("Candidate", "候補"),
    "background": Phrase("Background", "基本情報"),
    "absence": Phrase("Away", "不在"),
    "opinion": Phrase("Second opinion", "相談依頼"),
}
_PARTS: dict[ProposalKind, Part] = {
    "note": "notes",
    "candidate": "candidates",
    "background": "background",
    "absence": "away",
}


class Writing(NamedTuple):
    label: str
    text: str
    edit: ChartEdit | None = None


def writings(check_in: CheckIn, chart: Chart) -> list[Writing]:
    answers = check_in.answers
    found = [*_actions(check_in, chart), *_candidates(answers, chart), *map(_proposed, answers.proposals)]
    if answers.note and not _reviews(answers):
        memo = ChartEdit("memos", None, chart.stamped(answers.note, check_in.at, NOTED))
        found.append(Writing(tr("Memo", "メモ"), answers.note, memo))
    if memos := len(check_in.memos) + len(check_in.stale_memos):
        found.append(Writing(tr("Filed away", "片付け"), tr(count(memos, "memo"), f"メモ{memos}件")))
    return [writing for writing in found if writing.text]


def proposal_text(proposal: Proposal) -> str:
    if proposal.kind == "outcome":
        return str(OUTCOMES[outcome_named(proposal.text) or "other"])
    if proposal.kind == "opinion":
        return tr(f"a cowork request in {tilde(proposal.text)}", f"{tilde(proposal.text)} に依頼を作成")
    return f"{proposal.replaces.body} → {proposal.text}" if proposal.replaces else proposal.text


def _reviews(answers: Answers) -> bool:
    return answers.asked is not None and answers.action is not None


def _actions(check_in: CheckIn, chart: Chart) -> Iterator[Writing]:
    answers = check_in.answers
    if answers.action is None:
        return
    theirs, nothing = answers.theirs, tr("(nothing for now)", "（今はなし）")
    if theirs != answers.asked:
        yield Writing(tr("Changed meanwhile", "途中で変更"), theirs.body if theirs else nothing)
    if answers.asked:
        summary = [proposal.text for proposal in answers.proposals if proposal.kind == "summary"]
        account = "\n".join(filter(None, (*summary, answers.account, answers.note)))
        past = past_entry(answers.asked, outcome_of(answers), account, check_in.at, chart.language)
        yield Writing(tr("So far", "これまで"), past.body, ChartEdit("history", None, past))
    if answers.keep_theirs and theirs:
        yield Writing(tr("Next", "次"), theirs.body)
    else:
        new = chart.stamped(answers.action, check_in.at, SET) if answers.action else None
        yield Writing(
            tr("Next", "次"), answers.action or nothing, ChartEdit("next", theirs, new) if theirs or new else None
        )


def _candidates(answers: Answers, chart: Chart) -> Iterator[Writing]:
    if answers.action is None:
        return
    parked = [answers.asked.body] if answers.asked and answers.park and leaves_unfinished(answers) else []
    chosen = answers.action
    # Of two next actions, the one that gives way is kept here.
    if answers.theirs and answers.theirs != answers.asked:
        chosen, other = (answers.theirs.body, chosen) if answers.keep_theirs else (chosen, answers.theirs.body)
        parked.append(other)
    for text in dict.fromkeys(parked):
        if text not in ("", chosen):
            edit = (
                None if chart.holds("candidates", Entry("", text)) else ChartEdit("candidates", None, Entry("", text))
            )
            yield Writing(tr("For later", "候補へ"), text, edit)
    if chosen and chart.holds("candidates", Entry("", chosen)):
        yield Writing(tr("Off the list", "候補から外す"), chosen, ChartEdit("candidates", Entry("", chosen), None))


def _proposed(proposal: Proposal) -> Writing:
    """An outcome and a summary are part of the history entry, and are read back there."""
    label = str(PROPOSALS[proposal.kind])
    if part := _PARTS.get(proposal.kind):
        return Writing(label, proposal_text(proposal), ChartEdit(part, proposal.replaces, Entry("", proposal.text)))
    return Writing(label, proposal_text(proposal) if proposal.kind == "opinion" else "")
