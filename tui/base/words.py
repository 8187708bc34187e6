"""The user's language. Each message is written in English and Japanese at the place where it is used."""

import os
from collections.abc import Callable
from datetime import date, timedelta
from typing import Literal, NamedTuple

Language = Literal["en", "ja"]

WEEKDAYS = {"en": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"), "ja": tuple("月火水木金土日")}


def locale_language() -> Language:
    chosen = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG") or ""
    return "ja" if chosen.lower().startswith("ja") else "en"


_language: Language | Callable[[], Language] = locale_language


def speak(choice: Language | Callable[[], Language]) -> None:
    """Set the language. A function is called at the first message, so a silent command reads no file for it."""
    global _language
    _language = choice


def language() -> Language:
    global _language
    if isinstance(_language, str):
        return _language
    choose, _language = _language, locale_language()  # Choosing may itself need a message.
    _language = choose()
    return _language


def tr(en: str, ja: str) -> str:
    return ja if language() == "ja" else en


class Phrase(NamedTuple):
    """A message in a table that is built before the language is known. `str()` picks the language."""

    en: str
    ja: str

    def __str__(self) -> str:
        return tr(self.en, self.ja)


def count(number: int, noun: str, plural: str = "") -> str:
    """English only: `1 edit`, `2 edits`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def span(length: timedelta) -> str:
    """A length of time in its largest unit: `12m`, `3h`, `2d`."""
    minutes = max(0, int(length.total_seconds() // 60))
    if minutes < 60:
        return tr(f"{minutes}m", f"{minutes}分")
    if minutes < 48 * 60:
        return tr(f"{minutes // 60}h", f"{minutes // 60}時間")
    return tr(f"{minutes // 1440}d", f"{minutes // 1440}日")


def short_day(day: date) -> str:
    weekday = WEEKDAYS[language()][day.weekday()]
    return tr(f"{weekday} {day:%b} {day.day}", f"{day.month}/{day.day}({weekday})")
