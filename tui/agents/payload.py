"""What an agent sends a hook. Like the edit hook, this imports only what is built into Python."""

import sys
from _json import make_scanner

LIMIT = 64 * 1024 * 1024


class BadPayload(Exception):
    """Its arguments are the cause in English and in Japanese."""


class _Rules:
    """What `json.JSONDecoder` would give its scanner. `int` would refuse a very long number."""

    strict = False
    object_hook = object_pairs_hook = None
    parse_float = parse_int = parse_constant = float


def calling_agent_name() -> str:
    """The hook's argument. The commands in Claude Code's settings have none."""
    return sys.argv[1] if sys.argv[1:] else "claude-code"


def read_payload() -> dict[str, object]:
    raw = sys.stdin.buffer.read(LIMIT + 1)
    if len(raw) > LIMIT:
        while sys.stdin.buffer.read(1024 * 1024):  # The sender would otherwise get a broken pipe.
            pass
        raise BadPayload("the input is larger than the limit of 64 MB", "入力が上限の 64 MB を超えています")
    return parse(raw)


def parse(raw: bytes) -> dict[str, object]:
    try:
        payload = make_scanner(_Rules)(raw.decode(errors="replace").lstrip("\ufeff \t\r\n"), 0)[0]  # type: ignore[arg-type]
    except RecursionError:
        raise BadPayload("the input is nested too deep", "入力の入れ子が深すぎます") from None
    except (StopIteration, ValueError, SystemError):  # SystemError: a syntax error, when `json` is not loaded.
        payload = None
    if not isinstance(payload, dict):
        raise BadPayload("the input is not a JSON object", "入力が JSON のオブジェクトではありません")
    return payload


def field(value: object, *keys: str) -> object:
    """A nested value, or None where the payload has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: object, *keys: str) -> str:
    found = field(value, *keys)
    return found if isinstance(found, str) else ""


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []
