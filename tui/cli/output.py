"""What commands print: tables on a terminal, plain lines in a pipe, and never anyone's escape codes."""

import sys
from collections.abc import Iterable, Sequence

import click

from tui.base.plain import one_line, visible


def say(text: str) -> None:
    click.echo(visible(text))


def warn(text: str) -> None:
    click.echo(f"itako-tui: {one_line(text, 2000)}", err=True)


def say_json(value: object) -> None:
    from tui.base.json_text import to_json

    click.echo(to_json(value))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In a pipe: no headings, and two spaces between fields."""
    cells = [[one_line(cell, 10_000) for cell in row] for row in rows]
    if not cells:
        return
    if not sys.stdout.isatty():
        click.echo("\n".join("  ".join(row).rstrip() for row in cells))
        return
    from rich.cells import cell_len
    from rich.console import Console

    widths = [max(map(cell_len, column)) for column in zip(headings, *cells, strict=True)]

    def aligned(row: Sequence[str]) -> str:
        return "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()

    Console().out(aligned(headings), style="bold", highlight=False)
    click.echo("\n".join(map(aligned, cells)))


def read_input(limit: int) -> str:
    """All of standard input, as text."""
    from tui.base.files import decode, too_big

    raw = sys.stdin.buffer.read(limit + 1)
    if len(raw) > limit:
        raise too_big("stdin", limit)
    return decode(raw, "stdin").text
