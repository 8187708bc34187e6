"""Items of a file with no boxes: status words and signs in headings, status lines, tables and lists."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tui.records.plan.model import Marked, State
from tui.records.plan.outline import Heading, unbulleted
from tui.records.plan.status_words import SIGNS, STATUS_KEYS, WORDS, meaning, state_of, without_remark

_LONGEST = 500
_WORD = "|".join(word.replace(" ", "[ _-]?").replace("wont", "won['’]?t") for word in sorted(WORDS, key=len)[::-1])
_EMOJI = "[\u2190-\u2bff\U0001f300-\U0001faff]\ufe0f?"
_TOKEN = re.compile(rf"`[^`]*+`|(?P<sign>[{''.join(SIGNS)}]\ufe0f?)|(?<![^\W_])(?P<word>{_WORD})(?![^\W_])", re.I)
_OPENS = re.compile(rf"(?:^[\d.)]*|[(\[（【:：—–]|\s-|{_EMOJI})[\s*_]*$")
_CLOSES = re.compile(rf"[\s*_.!。]*+(?:$|[(\[（)\]）】:：—–,]|-\s|\d{{4}}|{_EMOJI})")
_DECORATION = re.compile(rf"(?![←-⇿]){_EMOJI}[\s*]*$")
_LEFTOVER = re.compile(r"[(\[（【][\s*_]*+[)\]）】]|\*\*[\s:]*+\*\*")
_STATUS_LINE = re.compile(rf"[*_]*+(?:{'|'.join(STATUS_KEYS)})[*_]*+\s*+[:：][\s*_]*+(\S.*)", re.I)
_STATUS_COLUMN = re.compile(rf"\W*+(?:\w+ )?(?:{'|'.join(STATUS_KEYS)}|done|progress|進捗|完了)\W*+", re.I)
_LEGEND_COLUMN = re.compile(r"\W*+(?:meaning|symbol|icon|意味|記号)\W*+", re.I)
_RULER = re.compile(r"[ \t|:]*+-[ \t|:-]*+")
_STEP = re.compile(r"[\W_]*+([^\W\d]{0,12}+)[ #-]?\d")
_OF_THINGS = re.compile(r"(?: (?:tasks|items|features|work)|(?:した|の)?(?:タスク|作業|項目))$", re.I)


def status_items(lines: Sequence[str], headings: Sequence[Heading]) -> list[Marked]:
    """Of one kind only: a summary table repeats the headings, and lists under either are full of ✅ as praise."""
    titles = {heading.line: heading for heading in headings}
    steps = _in_headings(*_with_status_lines(lines, headings))
    return steps if len(steps) > 1 else list(_in_tables(lines)) or in_lists(lines, titles) or steps


def status_line(line: str, number: int) -> Marked | None:
    """`**Status:** done`, with no text of its own."""
    field = _STATUS_LINE.match(unbulleted(line[:_LONGEST]))
    return _valued(number, "", field[1]) if field else None


def _valued(number: int, text: str, value: str) -> Marked:
    return Marked(number, text, meaning(value) or "open", without_remark(value))


def _tagged(text: str, number: int) -> Marked | None:
    """A word counts where it is set apart from the text on both sides, and a sign where it is on one."""
    tags = []
    for token in _TOKEN.finditer(text, 0, _LONGEST):
        before, after = text[: token.start()], text[token.end() :]
        opens, closes = bool(_OPENS.search(before[-20:])), bool(_CLOSES.match(after))
        # Capitals, or a space in Japanese, set a word apart too.
        stands_out = (token[0].isupper() and not text.isupper()) or not token[0].isascii()
        if token["sign"] or (token["word"] and stands_out and not (before.strip(" *_") and after.strip(" *_"))):
            tags += [token] * (opens or closes)
        elif token["word"] and opens and closes:
            tags.append(token)
    if not tags:
        return None
    state = state_of(next((tag for tag in tags if tag["word"]), tags[0])[0]) or "open"
    apart = any(re.search(r"[^\s*_]", text[one.end() : other.start()]) for one, other in pairwise(tags))
    start, end = tags[0].start(), tags[0 if apart else -1].end()
    start = decoration.start() if (decoration := _DECORATION.search(text, 0, start)) else start
    rest = _LEFTOVER.sub("", text[:start] + text[end:])
    return Marked(number, " ".join(rest.split()).strip(" :：—–-"), state, "" if apart else text[start:end])


def _with_status(item: Marked | None, text: str, status: Marked) -> Marked:
    """An item that says its state twice cannot be ticked in one place."""
    return status._replace(text=item.text, mark="") if item else status._replace(text=text)


def _with_status_lines(lines: Sequence[str], headings: Sequence[Heading]) -> tuple[list[str], list[Heading]]:
    """A subheading `Status` with a value below it is a status line of the heading above."""
    changed, kept = list(lines), list(headings[:1])
    for above, heading in pairwise(headings):
        if heading.level > above.level and heading.title.strip("*: ").lower() in STATUS_KEYS:
            for number in [n for n in range(heading.body, len(lines))[:3] if lines[n].strip()][:1]:
                changed[number] = f"Status: {lines[number]}"
        else:
            kept.append(heading)
    return changed, kept


def _in_headings(lines: Sequence[str], headings: Sequence[Heading]) -> list[Marked]:
    """Beside `Phase 1 ✅`, a `Phase 2` with no mark is open."""
    found: dict[Heading, Marked] = {}
    series: dict[tuple[int, str], list[Heading]] = defaultdict(list)
    for heading, end in zip(headings, [*(each.line for each in headings[1:]), len(lines)], strict=False):
        if (heading.level == 1 and heading is headings[0]) or not lines[heading.line] or _section_state(heading):
            continue
        item = _tagged(heading.title, heading.line)
        step = _STEP.match(item.text if item else heading.title)
        if item and not step and heading.title[0] in SIGNS and len(item.mark) in (1, 2):
            item = None  # Only an ornament, as in `✅ Success criteria`.
        own = (status_line(lines[n], n) for n in range(heading.body, end) if not lines[n][:1].isspace())
        if (status := next(filter(None, own), None)) and (step or meaning(status.mark)):
            item = _with_status(item, heading.title, status)
        if item:
            found[heading] = item
        if step:
            series[heading.level, step[1].lower()].append(heading)
    steps = [heading for alike in series.values() if not found.keys().isdisjoint(alike) for heading in alike]
    if not steps and len(found) == 1:  # The status of the document itself.
        return []
    found = {heading: Marked(heading.line, heading.title, "open") for heading in steps} | found
    return sorted(found.values())


def _section_state(heading: Heading) -> State | None:
    """`## Done` or `## 🚧 In progress` gives its state to the list below it."""
    title = _OF_THINGS.sub("", without_remark(heading.title))
    return state_of(title) if re.search(r"\w", title) else None


def _in_tables(lines: Sequence[str]) -> Iterator[Marked]:
    for is_table, group in groupby(range(len(lines)), lambda number: "|" in lines[number]):
        numbers = list(group)
        if not is_table or len(numbers) < 3 or not _RULER.fullmatch(lines[numbers[1]]):
            continue
        head, _, *rows = (re.split(r"(?<!\\)\|", lines[number].strip().removeprefix("|")) for number in numbers)
        if (column := _status_column(head, rows)) is not None:
            for number, row in zip(numbers[2:], rows, strict=True):
                words = (cell for n, cell in enumerate(row) if n != column and (n or not cell.strip().isdigit()))
                text, value = " ".join(words), "".join(row[column : column + 1]).strip()
                if text.strip() and (value or sum(bool(cell.strip()) for cell in row) > 1):
                    yield _valued(number, " ".join(text.split()), value)


def _status_column(head: list[str], rows: list[list[str]]) -> int | None:
    """By its name; or by its cells, unless they are only the ✅ and ❌ of a comparison."""
    if any(map(_LEGEND_COLUMN.fullmatch, head)):
        return None
    columns = [[row[n].strip() for row in rows if n < len(row)] for n in range(min(len(head), 30))]
    named = [n for n, cells in enumerate(columns) if _STATUS_COLUMN.fullmatch(head[n]) and any(map(meaning, cells))]
    filled = [n for n, cells in enumerate(columns) if cells and all(state_of(cell[:100]) for cell in cells)]
    if named or len(filled) != 1:
        return next(iter(named), None)
    return filled[0] if "❌" not in columns[filled[0]] else None


def in_lists(lines: Sequence[str], titles: dict[int, Heading]) -> list[Marked]:
    """Beside items that have a mark, one with none is open."""
    lists: dict[tuple[int, int], dict[int, Marked | None]] = defaultdict(dict)
    parents: list[tuple[int, int]] = []
    start, under = 0, dict[int, State | None]()
    for number, line in enumerate(lines):
        text, indent = unbulleted(line), len(line) - len(line.lstrip())
        if heading := titles.get(number):
            under = {level: state for level, state in under.items() if level < heading.level}
            under[heading.level] = _section_state(heading)
        is_item = bool(text) and not heading and (text != line.strip(" \t>") or text[0] in SIGNS)
        if not is_item and text and not indent:
            start, parents = number, []
        while text and parents and parents[-1][0] >= indent:
            parents.pop()
        if status := status_line(line, number):
            if parents:
                siblings, parent = lists[start, parents[-1][0]], parents[-1][1]
                siblings[parent] = _with_status(siblings[parent], unbulleted(lines[parent]), status)
        elif is_item:
            state = None if parents else next(filter(None, reversed(under.values())), None)
            lists[start, indent][number] = _tagged(text, number) or (Marked(number, text, state) if state else None)
            parents.append((indent, number))
    return sorted(
        item or Marked(number, unbulleted(lines[number]), "open")
        for items in lists.values()
        if _is_checklist(list(items.values()))
        for number, item in items.items()
    )


def _is_checklist(items: list[Marked | None]) -> bool:
    """A list of ❌ alone says what is not wanted, and one tag in a longer list is a remark."""
    marked = [item for item in items if item and item.mark != "❌"]
    return len(marked) > 1 or (len(marked) == 1 and (len(items) < 3 or marked[0].mark[:1] in SIGNS))
