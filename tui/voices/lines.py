"""A persona's lines, varied from one check-in to the next and steady within one."""

import re
import zlib
from datetime import datetime

from tui.base import words
from tui.base.plain import one_line
from tui.base.words import WEEKDAYS, tr
from tui.records.persona import Persona


def line(persona: Persona, key: str, at: datetime, **values: str) -> str:
    variants = persona.lines[key]
    text = variants[zlib.crc32(f"{at:%F %H:%M} {key}".encode()) % len(variants)]
    return re.sub(r"\{(\w+)\}", lambda name: one_line(values.get(name[1], name[0]), 60), text)


def sentences(*parts: str) -> str:
    return ("" if words.language() == "ja" else " ").join(filter(None, parts))


def greeting(persona: Persona, at: datetime) -> str:
    key = "morning" if 4 <= at.hour < 12 else "day" if 12 <= at.hour < 18 else "evening"
    date = tr(f"{at:%A}, {at:%B} {at.day}", f"{at.month}月{at.day}日({WEEKDAYS['ja'][at.weekday()]})")
    return line(persona, key, at, date=date, time=tr(f"{at:%H:%M}", f"{at.hour}時"))
