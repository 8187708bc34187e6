"""Long answers go in parts, since agents cut a tool's result or put it aside in a file."""

from tui.base.words import tr

PART_BYTES = 16_000


def part_of(text: str, offset: int = 0, tool: str = "") -> str:
    """`tool` is the one that gives the next part, if it is another than the one that was called."""
    part = text[offset : offset + PART_BYTES].encode(errors="replace")[:PART_BYTES].decode(errors="ignore")
    if offset + len(part) >= len(text):
        return part or tr("(nothing more)", "（これ以上ありません）")
    if (line_end := part.rfind("\n") + 1) > len(part) // 2:
        part = part[:line_end]
    end = offset + len(part)
    how, left = f"{tool} offset={end}".strip(), len(text) - end
    return f"{part}\n" + tr(f"[{left:,} more characters: {how}]", f"[残り {left:,} 文字: {how}]")
