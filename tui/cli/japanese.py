"""Help and usage errors in the user's language. It is looked up only when one of them is about to be shown."""

import click

from tui.base.words import language, tr

# By click's own English. What it words while a command runs well, such as the help of `--help`, must not be here.
CLICK_MESSAGES = {
    "Usage:": "使い方:",
    "Options": "オプション",
    "Commands": "コマンド",
    "Positional arguments": "引数",
    "required": "必須",
    "default: {default}": "既定値: {default}",
    "Try '{command} {option}' for help.": "詳しくは '{command} {option}' をご覧ください。",
    "Error: {message}": "エラー: {message}",
    "Error: invalid input": "エラー: y か n で答えてください",
    "Aborted!": "中止しました。",
    "Missing command.": "コマンドを指定してください。",
    "Missing argument": "引数が足りません:",
    "Missing option": "オプションが足りません:",
    "Choose from:\n\t{choices}": "次の中から選んでください:\n\t{choices}",
    "No such command {name!r}.": "{name!r} というコマンドはありません。",
    "No such option {name!r}.": "{name!r} というオプションはありません。",
    "Did you mean {possibility}?": "もしかして: {possibility}",
    "(Did you mean one of: {possibilities}?)": "もしかして: {possibilities}",
    "Got unexpected extra argument ({args})": "余分な引数があります ({args})",
    "Got unexpected extra arguments ({args})": "余分な引数があります ({args})",
    "Option {name!r} does not take a value.": "{name!r} には値を付けられません。",
    "Option {name!r} requires an argument.": "{name!r} には値が必要です。",
    "Invalid value: {message}": "値が正しくありません: {message}",
    "Invalid value for {param_hint}: {message}": "{param_hint} の値が正しくありません: {message}",
    "{value!r} is not one of {choices}.": "{value!r} は使えません。候補: {choices}",
    "{value!r} is not a valid {number_type}.": "{value!r} は、ここで使える数ではありません。",
    "{value} is not in the range {range}.": "{value} は範囲 ({range}) の外です。",
    "{name} {filename!r} does not exist.": "{filename!r} が見つかりません。",
    "{name} {filename!r} is a file.": "{filename!r} はフォルダではなくファイルです。",
    "{name} {filename!r} is a directory.": "{filename!r} はファイルではなくフォルダです。",
    "{name} {filename!r} is not readable.": "{filename!r} を読む権限がありません。",
}


def teach_click() -> None:
    """Click words its messages through gettext, which would follow the locale and not our setting."""
    for module in (click.core, click.exceptions, click.formatting, click.parser, click.termui, click.types):
        vars(module).update(_=_worded, ngettext=lambda one, several, count: _worded(one if count == 1 else several))
    click.Command.context_class = _Context


def _worded(english: str) -> str:
    return tr(english, CLICK_MESSAGES[english]) if english in CLICK_MESSAGES else english


class _Context(click.Context):
    def get_help(self) -> str:
        if language() != "ja":
            return super().get_help()
        from tui.cli.help_page import japanese_help

        return japanese_help(self)
