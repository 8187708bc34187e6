"""Everything that is sent to a model, within a fixed budget however large the chart is."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from tui.base.files import read_text
from tui.base.plain import one_line
from tui.base.words import tr
from tui.checkin.change import action_marks
from tui.checkin.machine import lacking
from tui.checkin.state import CheckIn, Draft, Marks, merged
from tui.insight.recall import content_terms
from tui.records.chart.chart import Chart
from tui.records.chart.entries import Entry
from tui.records.persona import Persona
from tui.voices.form import RULES

BUDGET = 25_000
"""Bytes of system and user text as they travel. With the schema and a back end's additions, that is under 30 KB."""
WITHHELD = "(something in a project that is not shared with you)"
MOST_RECALLED = 8
_PERSONA, _HOUSE_RULES = 7_500, 2_000
_FOR_NAMING = 500
_RECENT = 12
_DEADLINE = r"(?i)\d|deadline|\bdue\b|until|締切|締め切り|期限|までに|月末"


class Told(NamedTuple):
    text: str
    projects: Marks = ()


class Knowledge(Protocol):
    """What lies beyond the chart, and only as much of anything as the user has allowed."""

    def sees(self, text: str, projects: Marks) -> bool: ...

    def facts(self, limit: int) -> Told: ...

    def recall(self, typed: str, action: str) -> Iterable[Entry]:
        """The best first."""

    def look_up(self, words: str) -> Sequence[Told]:
        """In the files of projects."""

    def filed_memos(self) -> Iterable[Entry]: ...


def system_text(persona: Persona, root: Path, budget: int) -> str:
    """In a small context the persona gives way, so that the rules and the records do not."""
    rules = RULES.replace("{language}", tr("English", "natural Japanese"))
    room = max(300, budget * 11 // 20 - _size(rules))
    parts = [rules, f"# Persona\n{_cut(persona.prompt, min(_PERSONA, room * 4 // 5))}"]
    if os.path.isfile(root / "CLAUDE.md"):
        parts.append(f"# House rules\n{_cut(read_text(root / 'CLAUDE.md'), min(_HOUSE_RULES, room // 5))}")
    return "\n\n".join(parts)


class Request:
    """The user message. Parts come in order of need, each up to its share. An entry goes whole or not at all."""

    def __init__(
        self, check_in: CheckIn, draft: Draft, chart: Chart, knowledge: Knowledge, room: int, look_up: str = ""
    ) -> None:
        self._knowledge, self._room = knowledge, room
        self._typed = "\n".join(line.body for line in draft.lines if not line.projects)
        self.holds_the_account = knowledge.sees(draft.account, draft.account_projects)
        self.holds_the_action = knowledge.sees(draft.action or "", action_marks(draft, chart))
        self._projects: Marks = ()
        self._marked: list[Told] = []
        self._sent: set[Entry] = set()
        self._left_out: list[str] = []
        self._body: dict[str, Any] = {
            "now": f"{check_in.at.astimezone():%Y-%m-%d %a %H:%M}",
            "occasion": "a check-in" if draft.needs_action else "a talk between check-ins",
            "draft": self._draft(draft, chart),
        }
        self._add("conversation", self._conversation(check_in), 0.4)
        self._body.get("conversation", []).reverse()
        self._records(check_in, draft, chart, look_up)
        if self._left_out:
            self._add("left_out_for_length", map(Told, self._left_out[:]), 1, spare=0)

    @property
    def text(self) -> str:
        return _json(self._body)

    def marks_of(self, text: str) -> Marks:
        """Words that a model makes of a project's are still that project's, unless the user typed them first."""
        if not text or text in self._typed:
            return ()
        new = set(content_terms(text)).difference(content_terms(self._typed))
        echoed = (told.projects for told in self._marked if not new.isdisjoint(content_terms(told.text)))
        return merged(self._projects, *echoed)

    def _records(self, check_in: CheckIn, draft: Draft, chart: Chart, look_up: str) -> None:
        knowledge, turn = self._knowledge, check_in.turns[-1] if check_in.turns else None
        if look_up:
            self._add_entries("found", islice(knowledge.recall(look_up, ""), MOST_RECALLED), 0.25)
            self._add("found_in_projects", self._in_plain_view(knowledge.look_up(look_up)), 0.15)
            self._body.setdefault("found", [])
        if draft.asked_for_candidates:
            self._add_entries("candidates", chart.entries("candidates"), 0.2)
        self._add_entries("unread_memos", (*check_in.memos, *chart.memos), 0.15)
        if turn and turn.typed:
            action = draft.asked.body if draft.asked else ""
            recent = {*islice(chart.entries("history"), 3), *chart.entries("background"), *self._sent}
            related = (entry for entry in knowledge.recall(turn.said, action) if entry not in recent)
            self._add_entries("older_entries_that_may_bear_on_this", islice(related, MOST_RECALLED), 0.25)
        self._add_entries("conversation_notes", chart.entries("notes"), 0.07)
        self._add_entries("waiting", chart.entries("waiting"), 0.06)
        ahead = [
            entry for entry, away in chart.absences.items() if away and away.end > check_in.at.replace(tzinfo=None)
        ]
        self._add_entries("away", ahead, 0.03)
        self._add_entries("history_newest_first", islice(chart.entries("history"), 3), 0.15)
        self._background(chart)
        self._add_entries("recently_filed_memos", knowledge.filed_memos(), 0.07)
        self._add("what_their_agents_did", self._in_plain_view([knowledge.facts(min(1500, self._room // 10))]), 0.13)
        self._add_entries("recent_findings", islice(chart.entries("findings"), _RECENT), 0.08)
        self._add_entries("history_newest_first", islice(chart.entries("history"), 60), 1, name_the_rest=False)

    def _background(self, chart: Chart) -> None:
        """Where it does not all fit, the lines with a date or a deadline go first."""
        text = chart.section_text("background", lambda entry: self._knowledge.sees(entry.body, entry.projects))
        self._marked += [Told(entry.body, entry.projects) for entry in chart.entries("background") if entry.projects]
        lines = [piece for line in text.split("\n") for piece in _sentences(line) if piece.strip()]
        self._add("background", map(Told, sorted(lines, key=lambda line: not re.search(_DEADLINE, line))), 0.25)
        order = {line: number for number, line in enumerate(lines)}
        self._body.get("background", []).sort(key=order.get)

    def _draft(self, draft: Draft, chart: Chart) -> dict[str, object]:
        def told(text: str, projects: Marks) -> str:
            [seen] = self._in_plain_view([self._seen(Told(text, projects))])
            return _ends(seen.text, self._room // 12)

        asked, chosen = draft.asked, draft.action
        fields = {
            "current_action": asked and told(f"{asked.head} {asked.body}".strip(), asked.projects),
            "outcome_that_they_picked" if draft.outcome_picked else "outcome": draft.outcome,
            "account": told(draft.account, draft.account_projects),
            "next_action": "(nothing for now)" if chosen == "" else told(chosen or "", action_marks(draft, chart)),
            "old_action": None if draft.park is None else "keep" if draft.park else "drop",
            "additions": [
                f"{item.kind}: {told(item.text, item.projects)}" for item in draft.items[-10:] if item.kind != "opinion"
            ],
            "still_lacks": "progress" if draft.step == "progress" else "" if draft.step == "talk" else lacking(draft),
        }
        return {name: value for name, value in fields.items() if value}

    def _conversation(self, check_in: CheckIn) -> Iterator[Told]:
        """Newest first. Our own questions and choices stay out: they can quote what is not shared."""
        for turn in reversed(check_in.turns):
            question, choice, draft = turn.question, turn.choice, turn.draft
            if draft.step in ("part", "retype") or choice.move == "edit":
                continue
            said = self._seen(Told(turn.said, () if turn.typed else choice.projects))
            if turn.typed and choice.move not in ("text", "agree"):
                picks = choice.value if choice.move == "outcome" else choice.move
                said = said._replace(text=f"{said.text} (which picks: {picks})")
            elif not turn.typed and choice.move == "account" and not choice.projects:
                said = Told(choice.value)
            yield said._replace(text=f"they {'typed' if turn.typed else 'picked'}: {_ends(said.text, self._room // 4)}")
            if question.said_by_model:
                worded = [(number, each) for number, each in enumerate(question.choices, 1) if each.from_model]
                offer = "".join(f" [{number}: {each.label}]" for number, each in worded)
                projects = merged(question.projects, *(each.projects for _, each in worded))
                yield from self._in_plain_view([self._seen(Told(f"you: {question.said_by_model}{offer}", projects))])
            elif question.text:
                yield Told(f"the program asked: {draft.step}")
        yield from (Told(f"they typed, earlier: {_ends(text, self._room // 8)}") for text in reversed(check_in.carried))

    def _seen(self, told: Told) -> Told:
        return told if self._knowledge.sees(*told) else Told(WITHHELD)

    def _in_plain_view(self, some: Sequence[Told]) -> Sequence[Told]:
        """What the talk is about. A model may put any of it in other words, so all that it words gets these marks."""
        self._projects = merged(self._projects, *(told.projects for told in some))
        return some

    def _add_entries(self, name: str, entries: Iterable[Entry], share: float, *, name_the_rest: bool = True) -> None:
        def told() -> Iterator[Told]:
            for entry in entries:
                if entry.body and entry not in self._sent:
                    self._sent.add(entry)
                    seen = self._seen(Told(entry.body, entry.projects))
                    yield seen._replace(text=f"{entry.head} {seen.text}".strip())

        self._add(name, told(), share, name_the_rest=name_the_rest)

    def _add(
        self, name: str, some: Iterable[Told], share: float, *, spare: int = _FOR_NAMING, name_the_rest: bool = True
    ) -> None:
        left = self._room - spare - _size(_json({name: []} | self._body))
        room = min(int(self._room * share), left)
        for told in islice(filter(lambda told: told.text, some), 500):
            if (size := _size(_json(told.text)) + 1) <= room:
                room -= size
                self._body.setdefault(name, []).append(told.text)
                self._marked += [told] if told.projects else []
            elif name_the_rest and spare:
                self._left_out.append(f"{name}: {one_line(told.text, 60)}")
                self._marked += [told] if told.projects else []


def _sentences(line: str) -> list[str]:
    return [line] if len(line) < 300 else re.split(r"(?<=。)|(?<=[.!?]) ", line)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _size(text: str) -> int:
    """As a JSON string in a request."""
    return len(msgspec.json.encode(text))


def _cut(text: str, limit: int) -> str:
    cut = text[: max(0, limit)].encode(errors="replace").decode()
    while cut and (size := _size(_json(cut))) > limit:
        cut = cut[: min(len(cut) - 1, len(cut) * limit // size)]
    return cut + "…" if cut and len(cut) < len(text) else cut


def _ends(text: str, limit: int) -> str:
    """Of one text that is longer than its whole share, both ends: people put the finding last."""
    if (cut := _cut(text, limit)) == text:
        return cut
    return f"{_cut(text, limit // 2)}(the middle is left out){_cut(text[::-1], limit // 2)[::-1]}"
