"""Writes docs/reference.md from the commands, the table of actions and the settings: `make docs`."""

import json
from typing import get_args, get_type_hints

import click
import msgspec

from tests.support.home import CHECKOUT
from tui.app.actions import ACTIONS, FIXED_KEYS, Keys
from tui.base.settings import Settings
from tui.cli import itako

PAGE = CHECKOUT / "docs/reference.md"


def _table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def _settings(table, prefix=""):
    for name, kind in get_type_hints(type(table), include_extras=True).items():
        value = getattr(table, name)
        if isinstance(value, msgspec.Struct):
            yield from _settings(value, f"{name}.")
        else:
            yield f"`{prefix}{name}`", "" if value is None else f"`{json.dumps(value)}`", get_args(kind)[1].description


def _commands(command, name, parent=None):
    context = click.Context(command, parent, name)
    usage = " ".join(piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]")
    options = [option.get_help_record(context) for option in command.params if isinstance(option, click.Option)]
    about = [" ".join(command.help.split()), *(f"`{flag}` {text}".strip() for flag, text in filter(None, options))]
    yield (
        f"`{f'{context.command_path} {usage}'.strip().removeprefix('itako-tui ' if parent else '')}`",
        "<br>".join(about),
    )
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        if not (found := command.get_command(context, child)).hidden:
            yield from _commands(found, child, context)


def page():
    keys = Keys({})
    actions = [
        (keys.of(action.name) or "palette", f"`{action.name}`", action.label.en, ", ".join(action.tabs))
        for action in ACTIONS
    ]
    return f"""\
# Settings, keys and commands

`make docs` generates this page.

## Settings

They are in `itako-tui/config.toml` in your config folder; `itako-tui config --path` prints where. All are optional, and
the running app picks up changes. `itako-tui config KEY VALUE` sets one and keeps your comments.

{_table(("key", "default", "meaning"), _settings(Settings()))}

## Keys

Typing always goes to the text box, so every action is a chord. Each is also in the palette.

{_table(("key", "does"), ((key, label.en) for key, label in FIXED_KEYS))}

Under `[keys]`, give a name from this table `ctrl+` or `alt+` a letter, or a function key. `""` unbinds it.

{_table(("key", "name", "does", "only in these tabs"), actions)}

## Commands

An error is one line on standard error, with status 1, or 2 for a wrong call. `NO_COLOR` is honoured.

{_table(("command", "does"), _commands(itako, "itako-tui"))}
"""


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
