"""feature_list.json: any JSON in which objects say whether they pass."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from tui.base.nesting import parse_json
from tui.base.problem import file_problem
from tui.base.words import tr
from tui.records.plan.model import Item, Plan

Place = tuple[str | int, ...]

_STATES = ("passes", "passing", "passed", "done", "completed", "implemented", "status", "state")
_LABELS = ("title", "name", "feature", "description", "task", "summary", "label", "id", "slug")
_PURPOSES = ("purpose", "goal", "description", "project", "title", "name")
_COMMANDS = ("verify", "verify_command", "verification_command", "test_command")
_DETAILS = frozenset(("steps", "acceptance", "acceptance_criteria", "verification", "evidence", "history", "tests"))
_DONE = frozenset(
    ("true", "yes", "1", "pass", "passes", "passed", "passing", "done", "complete", "completed", "finished",
     "verified", "implemented", "shipped", "closed", "ok", "完了", "済", "済み", "完成", "已完成")
)  # fmt: skip
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_MEMBER = re.compile(rf"{_STRING}(?:\s*+:\s*+({_STRING}|[\w.+-]++))?")


def parse_features(text: str, path: Path) -> Plan:
    if not text.strip():
        raise file_problem(path, tr("the file is empty; write a list of features", "ファイルが空です"))
    data = parse_json(text, path)
    items = tuple(
        Item(
            number,
            _first_text(feature, _LABELS) or _encodable(str(place[-2])),
            _is_done(feature[str(place[-1])]),
            place,
        )
        for number, (feature, place) in enumerate(_features(data, ()), 1)
    )
    top = data if isinstance(data, dict) else {}
    return Plan(path, text, _first_text(top, _PURPOSES), items, _first_text(top, _COMMANDS))


@lru_cache(maxsize=256)
def _among(keys: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    by_name = {key.lower(): key for key in keys}
    return [by_name[name] for name in names if name in by_name]


def _key(node: dict[str, Any], names: tuple[str, ...]) -> Iterator[str]:
    return (key for key in _among(tuple(node), names) if not isinstance(node[key], (dict, list)))


def _first_text(node: dict[str, Any], names: tuple[str, ...]) -> str:
    return next((_encodable(str(node[key]).strip()) for key in _key(node, names) if node[key] not in (None, "")), "")


def _encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no file or terminal takes."""
    return text.encode(errors="replace").decode()


def _is_done(state: object) -> bool:
    return str(state).strip("✅✔✓\ufe0f ").lower() in _DONE or state in ("✅", "✔", "✓")


def _features(node: Any, place: Place, *, listed: bool = False) -> list[tuple[dict[str, Any], Place]]:
    """The innermost objects that have a state: a phase that holds features is not itself one."""
    if isinstance(node, list):
        found = [_features(child, (*place, index), listed=True) for index, child in enumerate(node)]
        # Beside features that have a state, one that was never given any is still to do.
        like = next((own[0][1][-1] for own in found if own and len(own[0][1]) == len(place) + 2), None)
        for index, child in enumerate(node):
            if like and not found[index] and isinstance(child, dict) and _first_text(child, _LABELS):
                found[index] = [({**child, str(like): None}, (*place, index, like))]
        return [feature for own in found for feature in own]
    if not isinstance(node, dict):
        return []
    state = next(_key(node, _STATES), None) if place else None
    inner = [
        feature
        for key, child in node.items()
        if isinstance(child, (dict, list)) and not (state and (key in _DETAILS or isinstance(child, dict)))
        for feature in _features(child, (*place, key))
    ]
    if inner or state is None:
        return inner
    # Outside a list, a legend, a tally or a project's own status looks much like a feature.
    is_feature = listed or (len(place) > 1 and bool(_first_text(node, _LABELS)))
    is_feature = is_feature or (state.lower() == "passes" and isinstance(node[state], bool))
    return [(node, (*place, state))] if is_feature else []


def _at(data: Any, place: Place) -> Any:
    for key in place:
        data = data[key]
    return data


def was_rewritten(plan: Plan, before: str) -> bool:
    """Whether anything but the states differs from an earlier text. Layout and the order of keys do not count."""
    keys = "|".join({re.escape(str(item.place[-1])) for item in plan.items})
    state = re.compile(rf'"(?:{keys})"\s*+:\s*+(?:{_STRING}|\w++)')
    if state.sub("", plan.text) == state.sub("", before):  # The usual case, which needs no second parse.
        return False
    return _without_states(parse_features(before, plan.path)) != _without_states(plan)


def _without_states(plan: Plan) -> object:
    data = parse_json(plan.text, plan.path)
    for item in plan.items:
        _at(data, item.place[:-1]).pop(item.place[-1], None)
    return data


def tick_feature(plan: Plan, item: Item) -> str:
    """Change one value and no other byte. A status takes the word that the file already uses for done."""
    import json

    def with_span(member: re.Match[str]) -> str:
        return member[0] if member[1] is None else f"{member[0][: -len(member[1])]}{list(member.span(1))}"

    spans = _at(json.loads(_MEMBER.sub(with_span, plan.text)), item.place[:-1])
    key = str(item.place[-1])
    if key not in spans:
        raise file_problem(
            plan.path, tr(f"item {item.number} has no `{key}`; add one", f"項目 {item.number} に `{key}` がありません")
        )
    start, end = spans[key]
    data, old = json.loads(plan.text), json.loads(plan.text[start:end])
    used = (_at(data, other.place) for other in plan.items if other.done and other.place[-1] == key)
    if str(old).lower() == "false":
        new = "true" if isinstance(old, str) else True
    else:
        new = next(used, "done" if isinstance(old, str) or key.lower() in ("status", "state") else True)
    return plan.text[:start] + json.dumps(new, ensure_ascii=False) + plan.text[end:]
