"""Where each section of a chart lies.

A scan for marked lines instead of a Markdown parser: `status` runs from tmux every few seconds, and edits need offsets.
"""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from tui.base.problem import Problem, file_problem
from tui.base.words import Language, Phrase, tr
from tui.records.chart.markup import COMMENT, Markup
from tui.records.front_matter import find_block

Part = Literal["memos", "background", "next", "waiting", "candidates", "history", "findings", "notes", "away", "talks"]

TITLES: dict[Part, Phrase] = {
    "memos": Phrase("Memos", "伝言メモ"),
    "background": Phrase("Background", "基本情報"),
    "next": Phrase("Next action", "次のアクション"),
    "waiting": Phrase("Waiting", "待ち"),
    "candidates": Phrase("Candidates", "今後のアクション候補"),
    "history": Phrase("History", "これまでのアクション"),
    "findings": Phrase("Findings", "発見と判断"),
    "notes": Phrase("Conversation notes", "ユーザとの会話で気を付けること"),
    "away": Phrase("Away", "不在予定"),
    "talks": Phrase("Talks", "会話の記録"),
}
FIRST_PARTS: tuple[Part, ...] = ("memos", "background", "next", "candidates", "history", "notes")
"""Those of a new chart. The others are made on first use."""
BOLD, UNDERLINED = 7, 2
"""The levels of a line in bold and of an underlined line, when they are used as headings."""
# People have headings of their own with these names. One that is nested, or comes second, is theirs.
_COMMON_NAMES = ("waiting", "findings", "talks")

# At most one space deep: anything deeper belongs to an entry's body.
_MARKED_LINE = re.compile(
    r"\n(?![^#＃`~<>=%*_ -]|[ *-] )"  # This only passes over most lines sooner.
    rf" ?(?:(?P<hashes>[#＃]{{1,6}})|(?P<hiding>`{{3,}}(?!.*`)|~{{3,}}|{COMMENT})|(?P<conflict><{{7}}|>{{7}})"
    r"|(?P<rule>-{3,}|={3,})|(?P<bold>\*\*|__))(?P<rest>.*)"
)
_TAGS = r"\s[#^]\S+|\{.*?\}|<!--.*?-->|%%.*?%%|<[^<>]*>|(?<=\[\[)[^\]|]*\|"


class Section(NamedTuple):
    heading: int
    """Where the heading starts. The content is `text[start:end]`."""
    start: int
    end: int
    level: int
    language: Language


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str
    is_underlined: bool = False


def title_key(title: str) -> str:
    plain = re.sub(r"\(.*?\)|[\W_\d]", "", unicodedata.normalize("NFKC", title[:80]).casefold())
    return plain.replace("ユーザー", "ユーザ").replace("気をつけ", "気を付け").removesuffix("s")


_KNOWN: dict[str, tuple[Part, Language]] = {
    **{title_key(title.en): (part, "en") for part, title in TITLES.items()},
    **{title_key(title.ja): (part, "ja") for part, title in TITLES.items()},
}


def part_named(title: str) -> Part | None:
    return known[0] if (known := _known(title)) else None


def _known(title: str) -> tuple[Part, Language] | None:
    if (known := _KNOWN.get(title_key(title))) or title.strip().isalnum():
        return known
    return _KNOWN.get(title_key(re.sub(_TAGS, "", title[:200])))


def find_sections(text: str, path: Path) -> dict[Part, Section]:
    """A section has its subheadings, and ends at the next of ours or at any heading that is no deeper."""
    headings = find_headings(text, path)
    ours = _choose(headings, text, path)
    sections: dict[Part, Section] = {}
    current: tuple[Part, Heading] | None = None
    for heading in headings:
        if current and (heading in ours or _ends(heading, current[1])):
            sections[current[0]] = sections[current[0]]._replace(end=heading.start)
            current = None
        if heading in ours:
            part, language = ours[heading]
            sections[part], current = (
                Section(heading.start, heading.end, len(text), heading.level, language),
                (part, heading),
            )
    return sections


def _ends(heading: Heading, section: Heading) -> bool:
    if heading.is_underlined:  # In a chart with `#` headings, this is an entry with a rule under it.
        return section.is_underlined
    if heading.level == BOLD:
        if part_named(heading.title) in FIRST_PARTS and part_named(section.title) != "background":
            return True
        return section.level == BOLD and heading.start > section.end
    return heading.level <= section.level


def _choose(headings: list[Heading], text: str, path: Path) -> dict[Heading, tuple[Part, Language]]:
    """The headings that start our sections. A bold or tagged one counts only where there is no plain one."""
    named = {heading: known for heading in headings if (known := _known(heading.title))}
    chosen: dict[Part, Heading] = {}
    for heading, (part, _) in sorted(named.items(), key=lambda item: not _is_plain(item[0])):
        first = heading if part in _COMMON_NAMES else chosen.setdefault(part, heading)
        if first != heading and _is_plain(heading):
            cause = tr(
                f'a second "{heading.title.strip()}" section; merge the two',
                f"「{heading.title.strip()}」の節が2つあります。1つにまとめてください",
            )
            raise at_line(text, heading.start, path, cause)
    if common := [(heading, part) for heading, (part, _) in named.items() if part in _COMMON_NAMES]:
        above = _headings_above(headings)
        beside_ours = {parent for heading in chosen.values() for parent in above[heading]}
        has_bold = any(heading.level == BOLD for heading in chosen.values())
        is_alone = not chosen
        for heading, part in common:
            parent = above[heading][-1] if above[heading] else None
            is_beside = parent is None or (parent not in named and (is_alone or parent in beside_ours))
            if is_beside and (has_bold or heading.level < BOLD):
                chosen.setdefault(part, heading)
    return {heading: named[heading] for heading in chosen.values()}


def _is_plain(heading: Heading) -> bool:
    return heading.level < BOLD and title_key(heading.title) in _KNOWN


def _headings_above(headings: list[Heading]) -> dict[Heading, list[Heading]]:
    above, chain = {}, list[Heading]()
    for heading in headings:
        above[heading] = parents = [parent for parent in chain if parent.level < heading.level]
        if not heading.is_underlined or part_named(heading.title):
            chain = [*parents, heading]
    return above


@lru_cache(maxsize=1)
def find_headings(text: str, path: Path) -> list[Heading]:
    if "\n" not in text and "\r" in text:
        raise file_problem(path, tr("lines end in CR alone; save it with LF", "改行が CR です。LF で保存してください"))
    # With a newline in front, a match starts at its line's offset in `text`, and ends at the next line's.
    padded, offset = "\n" + text, _after_front_matter(text)
    markup, headings = Markup(padded, len(padded)), []
    while mark := _MARKED_LINE.search(padded, offset):
        start, end, rest, offset = mark.start(), min(mark.end(), len(text)), mark["rest"], mark.end()
        if opener := mark["hiding"]:
            if opener[0] in "`~":
                offset = markup.closed_at(opener, offset) or offset
            else:
                offset = markup.line(mark.start("hiding")).end - 1
        elif mark["conflict"] and not rest[:1].strip():
            cause = tr(
                "a sync conflict marker; keep one version and delete the markers",
                "同期の競合マーカーがあります。残す内容を選び、マーカーを消してください",
            )
            raise at_line(text, start, path, cause)
        elif mark["hashes"] and (rest[:1].isspace() or (len(mark["hashes"]) > 1 and title_key(rest) in _KNOWN)):
            headings.append(Heading(start, end, len(mark["hashes"]), rest))
        elif mark["bold"] and re.fullmatch(r"[^*_\d][^*_]*(?:\*\*|__)[:：]?(?:\s+#\S+)*\s*", rest[:200]):
            headings.append(Heading(start, end, BOLD, rest))
        elif mark["rule"] and start and not rest.strip():
            above = text.rfind("\n", 0, start - 1) + 1
            if text[above].isalpha():
                headings.append(Heading(above, end, UNDERLINED, text[above:start], is_underlined=True))
    return headings


def _after_front_matter(text: str) -> int:
    block = find_block(text)
    return (
        block.body if block and re.search(r"(?m)\A(?:#(?!#).*\n|\s*\n)*[\w-]+:", text[block.start : block.end]) else 0
    )


def at_line(text: str, offset: int, path: Path, cause: str) -> Problem:
    line = text.count("\n", 0, offset) + 1
    return file_problem(f"{path}:{line}", cause)
