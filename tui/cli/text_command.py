"""Commands whose arguments are the user's own words."""

import re
from typing import Any

import click


class TextCommand(click.Command):
    """Options come first. `-5 degrees` and `- a bullet` are text, and `--list` is a mistake unless it follows `--`."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.allow_interspersed_args = False

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with_values = {name for option in self.params if not getattr(option, "is_flag", True) for name in option.opts}
        at = 0
        while at < len(args) and re.fullmatch(r"--?[A-Za-z][\w-]*(?:=.*)?", args[at]):
            at += 2 if args[at] in with_values else 1
        is_text = at < len(args) and args[at] != "--"
        return super().parse_args(ctx, [*args[:at], "--", *args[at:]] if is_text else args)
