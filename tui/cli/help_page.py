"""`--help` in Japanese: click's layout, with our table's words and lines that are broken by cells."""

from collections.abc import Iterable
from itertools import pairwise

import click

from tui.base.line_breaks import line_breaks
from tui.cli.help_ja import HELP


def japanese_help(context: click.Context) -> str:
    """It rewords the command in place, since the process ends with its help."""
    command = context.command
    command.help = _japanese(command.help)
    for option in command.get_params(context):
        if isinstance(option, click.Option):
            option.help = _japanese(option.help)
    if isinstance(command, click.Group):
        for child in filter(None, (command.get_command(context, name) for name in command.list_commands(context))):
            child.short_help = _japanese(child.help).partition("。")[0]
    formatter = _Formatter()
    command.format_help(context, formatter)
    return formatter.getvalue().rstrip("\n")


def _japanese(english: str | None) -> str:
    one_line = " ".join((english or "").split())
    return HELP.get(one_line, one_line)


class _Formatter(click.HelpFormatter):
    def write_text(self, text: str) -> None:
        self._hang("", 0, text)

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        listed = list(rows)
        column = min(max(len(term) for term, _ in listed), col_max) + col_spacing
        for term, text in listed:
            if len(term) + col_spacing > column:
                self._hang(term, 0, "")
                term = ""
            self._hang(term, column, text)

    def _hang(self, lead: str, column: int, text: str) -> None:
        breaks = line_breaks(text, max(10, self.width - self.current_indent - column))
        for start, end in pairwise([0, *breaks, len(text)]):
            line = " " * self.current_indent + ("" if start else lead).ljust(column) + text[start:end]
            self.write(line.rstrip() + "\n")
