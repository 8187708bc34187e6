"""The requests and tokens that each check-in has used."""

from datetime import date, datetime

from tui.base import places
from tui.base.state import KeptState
from tui.base.words import count, tr
from tui.voices.backends import Usage

_REMEMBERED = 400


def _file() -> KeptState[dict[datetime, Usage]]:
    return KeptState(places.state_folder() / "usage.json", dict[datetime, Usage])


def total(usages: list[Usage]) -> Usage:
    return Usage(*map(sum, zip(*usages, strict=True)))


def record(check_in_at: datetime, used: Usage) -> None:
    def added(old: dict[datetime, Usage]) -> dict[datetime, Usage]:
        return dict(sorted((old | {check_in_at: total([old.get(check_in_at, Usage()), used])}).items())[-_REMEMBERED:])

    _file().update(added)


def by_day() -> dict[date, dict[datetime, Usage]]:
    """Newest first."""
    days: dict[date, dict[datetime, Usage]] = {}
    for at, used in sorted(_file().read().items(), reverse=True):
        days.setdefault(at.astimezone().date(), {})[at] = used
    return days


def in_words(used: Usage) -> str:
    return tr(
        f"{count(used.requests, 'request')}, {used.input_tokens:,} tokens in, {used.output_tokens:,} out",
        f"リクエスト {used.requests:,} 回、入力 {used.input_tokens:,}・出力 {used.output_tokens:,} トークン",
    )
