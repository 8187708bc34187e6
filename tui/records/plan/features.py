"""feature_list.json: any JSON in which objects say whether they pass."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from tui.base.nesting import parse_json
from tui.base.plain import encodable, one_line
from tui.base.problem import file_problem
from tui.base.words import tr
from tui.records.plan.model import Item, Plan, State
from tui.records.plan.status_words import STATUS_KEYS, meaning

Place = tuple[str | int, ...]

# Keys are compared in lower case, without `_` and `-`.
_PASSES = ("passes", "passing", "passed", "ispassing")
_FLAGS = ("done", "isdone", "completed", "complete", "iscompleted", "iscomplete", "implemented", "完了")
_STATES = (*_PASSES, *STATUS_KEYS, *_FLAGS)
_LABELS = (
    "title", "name", "featurename", "feature", "description", "task", "summary", "label", "text", "story",
    "タイトル", "名前", "機能名", "機能", "説明", "内容", "id", "slug",
)  # fmt: skip
_PURPOSES = ("purpose", "goal", "目的", "description", "project", "projectname", "title", "name")
_COMMANDS = ("verify", "verifycommand", "verificationcommand", "testcommand")
_DETAILS = frozenset(("steps", "acceptance", "acceptancecriteria", "verification", "evidence", "tests"))
_NEVER_FEATURES = frozenset(
    ("dependson", "dependencies", "blockedby", "history", "sessions", "runs", "log", "changelog",
     "example", "template", "schema", "legend", "statuslegend", "meta", "metadata")
)  # fmt: skip
_DATE = re.compile(r"\d{4}[-/]\d")
_STRING = r'"(?>(?:[^"\\]++|\\.)*)"'
_MEMBER = re.compile(rf"{_STRING}(?:\s*+:\s*+({_STRING}|[\w.+-]++))?")


def parse_features(text: str, path: Path) -> Plan:
    if not text.strip():
        raise file_problem(
            path, tr("the file is empty; write a list of features", "ファイルが空です。機能の一覧を書いてください")
        )
    data = parse_json(text, path)
    found = [(feature, place, _state(feature, str(place[-1]))) for feature, place in _features(data, ())]
    if any(_is_listed(place) for _, place, _ in found):  # Then one outside the lists, with no known state, is a legend.
        found = [(feature, place, state) for feature, place, state in found if state or _is_listed(place)]
    items = tuple(
        Item(number, _first_text(feature, _LABELS) or _unlabelled(place[-2]), state or "open", place)
        for number, (feature, place, state) in enumerate(found, 1)
    )
    top = data if isinstance(data, dict) else {}
    plan = Plan(path, text, _first_text(top, _PURPOSES), items, _first_text(top, _COMMANDS), form="features")
    # The columns of a data set, or places on a map, are called features too, and may have a status.
    if any(state for _, _, state in found):
        return plan
    return plan._replace(items=(), unread=_unread(data, [feature[str(place[-1])] for feature, place, _ in found]))


def _is_listed(place: Place) -> bool:
    return any(isinstance(key, int) for key in place)


def _unread(data: Any, statuses: list[Any]) -> str:
    lists = [data] if isinstance(data, list) else data.values() if isinstance(data, dict) else []
    first = next((each[0] for each in lists if each and isinstance(each, list) and isinstance(each[0], dict)), {})
    names = ", ".join(f"`{one_line(name, 30)}`" for name in list(dict.fromkeys(map(str, statuses or first)))[:8])
    if statuses:
        return tr(
            f"its statuses, {names}, say nothing like done or todo",
            f"状態 {names} は、完了・未着手などの意味に取れません",
        )
    if names:
        return tr(
            f"its entries have {names}, but no `passes` or `status`",
            f"項目にあるのは {names} で、`passes` も `status` もありません",
        )
    return tr(
        "nothing in it has `passes`, or a `status` such as done or todo",
        "`passes` や、完了・未着手などの `status` を持つ項目がありません",
    )


@lru_cache(maxsize=256)
def _plain(key: str) -> str:
    return re.sub(r"[_$-]", "", key.lower())


@lru_cache(maxsize=256)
def _among(keys: tuple[str, ...], names: tuple[str, ...]) -> list[str]:
    by_name = {_plain(key): key for key in keys}
    return [by_name[name] for name in names if name in by_name]


def _key(node: dict[str, Any], names: tuple[str, ...]) -> Iterator[str]:
    return (key for key in _among(tuple(node), names) if not isinstance(node[key], (dict, list)))


def _first_text(node: dict[str, Any], names: tuple[str, ...]) -> str:
    return next((encodable(str(node[key]).strip()) for key in _key(node, names) if node[key] not in (None, "")), "")


def _unlabelled(key: str | int) -> str:
    return encodable(key) if isinstance(key, str) else "?"


def _state_key(node: dict[str, Any]) -> str | None:
    """`passes`, else a true or false, else a status: beside a status, `completed` often holds only a date."""
    keys = list(_key(node, _STATES))
    decisive = (key for key in keys if isinstance(node[key], bool) or _plain(key) in _PASSES)
    return next(decisive, keys[0]) if keys else None


def _state(feature: dict[str, Any], key: str) -> State | None:
    """None for a status that is not about work."""
    value = str(feature[key])
    if (said := meaning(value)) == "done" or _plain(key) in STATUS_KEYS:
        return said
    if _DATE.match(value):
        return "done"
    others = (meaning(str(feature[other])) for other in _among(tuple(feature), STATUS_KEYS))
    return "cancelled" if said == "cancelled" or "cancelled" in others else "open"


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
    state = _state_key(node) if place else None
    is_list_by_name = not state and len(node) > 1 and all(map(_has_status, node.values()))
    inner = [
        feature
        for key, child in node.items()
        if isinstance(child, (dict, list)) and _plain(key) not in _NEVER_FEATURES
        if not (state and (_plain(key) in _DETAILS or isinstance(child, dict)))
        for feature in _features(child, (*place, key), listed=is_list_by_name)
    ]
    if inner and state and _plain(state) in _PASSES:
        inner = [feature for feature in inner if feature[1][-1] == state]
    if listed and len(inner) == 1 and not _first_text(inner[0][0], _LABELS):
        return [(node | inner[0][0], inner[0][1])]  # Its state is a level down, as in `"result": {"passes": true}`.
    if inner or state is None:
        return inner
    # Outside a list, a legend, a tally or a project's own status looks much like a feature.
    is_feature = listed or (len(place) > 1 and bool(_first_text(node, _LABELS)))
    is_feature = is_feature or (_plain(state) == "passes" and isinstance(node[state], bool))
    return [(node, (*place, state))] if is_feature else []


def _has_status(node: Any) -> bool:
    return isinstance(node, dict) and any(_key(node, STATUS_KEYS))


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
    values = (_at(data, other.place) for other in plan.items if other.done and other.place[-1] == key)
    used = (value for value in values if not re.search(r"\d\d|\(", str(value)))  # Not another item's date or remark.
    if str(old).lower() == "false":
        new = "true" if isinstance(old, str) else True
    else:
        new = next(used, "done" if isinstance(old, str) or _plain(key) in STATUS_KEYS else True)
    return plan.text[:start] + json.dumps(new, ensure_ascii=False) + plan.text[end:]
