"""Writing a changed value back into JSON text, keeping every byte of what did not change, comments too."""

import json
import re
from typing import Any, NamedTuple

from tui.base.files import newline_of

_STRING = r'"(?>(?:[^"\\]++|\\.)*)"'
_COMMENTS = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMAS = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n]*")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    key: str | None
    value: Any
    lead: str
    """The white space and comments before it."""
    label: str
    """In an object, the key and colon as they are written."""
    text: str
    trail: str
    """Up to its comma, if it has one."""


def _blanked(text: str, pattern: re.Pattern[str]) -> str:
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), text)


def plain_json(text: str) -> str:
    """With spaces for its comments and for a comma before a closing bracket, so that every position stays."""
    return _blanked(_blanked(text, _COMMENTS), _LAST_COMMAS)


def patched(text: str, value: Any) -> str:
    """`plain_json(text)` must be valid. What is new takes the indentation and line ends of what is there."""
    plain = plain_json(text)
    start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())
    body, old = text[start:end], json.loads(plain)
    indented = re.search(r"\n([ \t]+)\S", body)
    unit = indented[1] if indented else "  " if "\n" in body or not old else None
    return text[:start] + _patch(body, old, value, newline_of(text), unit) + text[end:]


def _patch(text: str, old: Any, new: Any, margin: str, unit: str | None) -> str:
    """`margin` is the line end and indentation of the line that this value starts on."""
    if old == new:
        return text
    if type(old) is not type(new) or not isinstance(new, dict | list):
        return _fresh(new, margin, unit)
    members, last_comma, tail = _members(text)
    if not (old and new) and not (tail + "".join(member.lead for member in members)).strip():
        return _fresh(new, margin, unit)
    lead = _split(members[-1].lead)[1] if members else margin + (unit or "")
    inner = lead[len(lead.rstrip(" \t").removesuffix("\n").removesuffix("\r")) :] if "\n" in lead else margin
    pairs = _pairs(members, new)
    kept = {id(member) for member, _, _ in pairs}
    leads, orphans = {}, ""
    for each in members:  # A comment before a member that goes is often about the one above.
        if id(each) in kept:
            leads[id(each)], orphans = _joined(orphans, each.lead, inner), ""
        else:
            orphans = _joined(orphans, comments, inner) if (comments := _split(each.lead)[0]) else orphans
    tail, parts = _joined(orphans, tail, margin), []
    for index, (member, key, value) in enumerate(pairs):
        if member is None:
            comments, tail = _split(tail)
            space = lead if index or not members else _split(members[0].lead)[1]
            label = "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
            parts.append(_joined(comments, space, inner) + label + _fresh(value, inner, unit))
        else:
            changed = _patch(member.text, member.value, value, inner, unit)
            parts.append(leads[id(member)] + member.label + changed + member.trail)
    return text[0] + ",".join(parts) + "," * (last_comma and bool(parts)) + tail + text[-1]


def _split(gap: str) -> tuple[str, str]:
    """Into what holds its comments, and the white space after them."""
    return gap.rstrip(), gap[len(gap.rstrip()) :]


def _joined(comments: str, gap: str, line_end: str) -> str:
    is_open = "//" in comments.rpartition("\n")[2] and not gap.startswith(("\n", "\r"))
    return comments + (line_end if is_open else "") + gap


def _fresh(value: Any, margin: str, unit: str | None) -> str:
    text = json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", margin)
    return text.encode(errors="backslashreplace").decode()  # Half a surrogate pair can only be written escaped.


def _members(text: str) -> tuple[list[_Member], bool, str]:
    """And whether the last has a comma, and what lies between that and the closing bracket."""
    with_commas = _blanked(text, _COMMENTS)
    plain = _blanked(with_commas, _LAST_COMMAS)

    def skip(at: int) -> int:
        space = _SPACE.match(with_commas, at)
        return space.end() if space else at

    members, at, has_comma = [], 1, False
    while (label := skip(at)) < len(text) - 1:
        key, start = None, label
        if text[0] == "{":
            key, end = _decode(plain, label)
            start = skip(skip(end) + 1)
        value, end = _decode(plain, start)
        has_comma = text[skip(end)] == ","
        trail = text[end : skip(end)] if has_comma else ""
        members.append(_Member(key, value, text[at:label], text[label:start], text[start:end], trail))
        at = end + len(trail) + has_comma
    return members, has_comma, text[at:-1]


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
