"""Other people's text, made safe to show."""

import re

_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def visible(text: str) -> str:
    """Keep newlines and tabs; show escapes, direction overrides and undecodable bytes as symbols."""
    return _UNSAFE.sub(_stand_in, text.replace("\r\n", "\n"))


def encodable(text: str) -> str:
    """The text with U+FFFD for each byte of a name that is not UTF-8, which no encoder takes. The rest is untouched."""
    try:
        text.encode()  # Many times quicker than the pattern.
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


def one_line(text: str, limit: int = 200) -> str:
    """`visible`, on one line of at most `limit` characters."""
    return shorten(
        " ".join(filter(None, map(str.strip, re.split("[\n\t]", visible(text.strip()[: limit * 8]))))), limit
    )


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def number_in(typed: str) -> int | None:
    """A bare number, `1` or `１`, which picks a choice. Anything else, such as `3 tests fail`, is text."""
    return int(typed) if re.fullmatch(r"\s*[0-9０-９]{1,3}\s*", typed) else None
