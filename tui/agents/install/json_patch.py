"""Writing a changed value back into JSON text, keeping every byte of what did not change."""

import json
import re
from typing import Any, NamedTuple

from tui.base.files import newline_of

_SPACE = re.compile(r"[ \t\r\n]*")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str | None
    value: Any
    lead: str
    """The white space before it."""
    label: str
    """In an object, the key and colon as they are written."""
    text: str
    trail: str


def patched(text: str, value: Any) -> str:
    """`text` must be valid JSON. What is new takes the indentation and line ends of what is there."""
    body = text.strip()
    indented = re.search(r"\n([ \t]+)\S", body)
    unit = indented[1] if indented else "  " if "\n" in body or not json.loads(body) else None
    before, after = text.split(body, 1)
    return before + _patch(body, json.loads(body), value, newline_of(text), unit) + after


def _patch(text: str, old: Any, new: Any, margin: str, unit: str | None) -> str:
    """`margin` is the line end and indentation of the line that this value starts on."""
    if old == new:
        return text
    if not (old and new and type(old) is type(new) and isinstance(new, dict | list)):
        return _fresh(new, margin, unit)
    members = _members(text)
    lead = members[-1].lead
    inner = lead[len(lead.rstrip(" \t").removesuffix("\n").removesuffix("\r")) :] if "\n" in lead else margin
    parts = []
    for index, (member, key, value) in enumerate(_pairs(members, new)):
        if member is None:
            label = "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
            parts.append((lead if index else members[0].lead) + label + _fresh(value, inner, unit))
        else:
            trail = "" if member is members[-1] else member.trail
            parts.append(member.lead + member.label + _patch(member.text, member.value, value, inner, unit) + trail)
    return text[0] + ",".join(parts) + members[-1].trail + text[-1]


def _fresh(value: Any, margin: str, unit: str | None) -> str:
    text = json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", margin)
    return text.encode(errors="backslashreplace").decode()  # Half a surrogate pair can only be written escaped.


def _members(text: str) -> list[_Member]:
    def skip(at: int) -> int:
        space = _SPACE.match(text, at)
        return space.end() if space else at

    members, at = [], 1
    while at < len(text):
        key, label = None, skip(at)
        start = label
        if text[0] == "{":
            key, end = _decode(text, label)
            start = skip(skip(end) + 1)
        value, end = _decode(text, start)
        members.append(_Member(key, value, text[at:label], text[label:start], text[start:end], text[end : skip(end)]))
        at = skip(end) + 1
    return members


def _pairs(members: list[_Member], new: Any) -> list[tuple[_Member | None, str | None, Any]]:
    """Each new member, with the old one that it came from."""
    if isinstance(new, dict):
        last = {member.key: member for member in members}  # Of a doubled key only the last counts.
        kept = [(m, m.key, new[m.key] if last[m.key] is m else m.value) for m in members if m.key in new]
        return [*kept, *((None, key, value) for key, value in new.items() if key not in last)]
    pairs: list[tuple[_Member | None, str | None, Any]] = []
    unused: dict[str, list[_Member]] = {}
    for member in reversed(members):
        unused.setdefault(json.dumps(member.value), []).append(member)
    for value in new:
        same = unused.get(json.dumps(value))
        pairs.append((same.pop() if same else None, None, value))
    left = {id(member) for same in unused.values() for member in same}
    for index, (member, (source, _, value)) in enumerate(zip(members, pairs, strict=False)):
        if source is None and id(member) in left:  # Changed in place.
            pairs[index] = (member, None, value)
    return pairs
