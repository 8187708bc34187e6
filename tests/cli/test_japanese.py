import inspect
import re

import click
import pytest
from rich.cells import cell_len

from tests.support.charts import JAPANESE, make_root
from tests.support.home import configure, itako, write
from tui import cli
from tui.cli.help_ja import HELP
from tui.cli.japanese import CLICK_MESSAGES

ENGLISH_WORDS = re.compile(r"\b(Usage|Options|Commands|Error|Try|Show|the|is|not|such|Missing|mean|default|required)\b")


def contexts(command=cli.itako, name="itako-tui", parent=None):
    context = click.Context(command, parent, name)
    yield context
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from contexts(command.get_command(context, child), child, context)


def test_every_command_and_option_has_japanese_and_none_is_left_over():
    helps = {
        " ".join(text.split()): context.command_path
        for context in contexts()
        for part in (context.command, *context.command.get_params(context))
        if (text := getattr(part, "help", None))
    }
    assert {text: where for text, where in helps.items() if text not in HELP} == {}, "add them to tui/cli/help_ja.py"
    assert HELP.keys() - helps.keys() == set()
    assert [text for text in HELP.values() if not re.search("[ぁ-ん]", text)] == []


def test_click_still_words_its_messages_as_the_table_has_them():
    modules = (click.core, click.exceptions, click.formatting, click.parser, click.termui, click.types)
    source = "".join(map(inspect.getsource, modules))
    assert [text for text in CLICK_MESSAGES if f'"{text.encode("unicode_escape").decode()}"' not in source] == []


@pytest.mark.parametrize("command", ["", "cowork", "cowork new", "away", "plan done", "memo"])
def test_help_is_in_japanese_and_fits_the_terminal(command):
    configure('language = "ja"')
    page = itako(*command.split(), "--help").stdout
    assert page.startswith(f"使い方: itako-tui {command}")
    assert not ENGLISH_WORDS.search(page)
    assert max(map(cell_len, page.splitlines())) <= 80


def test_help_follows_the_chart_when_no_language_is_set(monkeypatch):
    root = make_root(JAPANESE)
    assert "Usage:" in itako("--help").stdout
    assert "使い方:" in itako("--root", root, "--help").stdout
    assert "使い方:" in itako("--root", root, "skip", "-h").stdout
    monkeypatch.setenv("ITAKO_ROOT", str(root))
    assert "使い方:" in itako("--help").stdout


def test_help_works_with_broken_settings_and_then_follows_the_locale(monkeypatch):
    configure("language = ")
    monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    assert "使い方:" in itako("--help").stdout


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("statsu", "'statsu' というコマンドはありません"),
        ("status --jsno", "もしかして: '--json'"),
        ("--rot", "'--rot' というオプションはありません"),
        ("--root", "'--root' には値が必要です"),
        ("--root file status", "フォルダではなくファイルです"),
        ("status --json=1", "値を付けられません"),
        ("status a b", "余分な引数があります (a b)"),
        ("completion", "引数が足りません"),
        ("completion ksh", "'ksh' は使えません"),
        ("backups show x", "数ではありません"),
        ("backups show 0", "範囲"),
    ],
)
def test_usage_error_is_in_japanese(home, call, said):
    configure('language = "ja"')
    write(home / "file", "")
    error = itako(*call.split(), status=2).stderr
    assert said in error
    assert not ENGLISH_WORDS.search(error)


def test_english_is_clicks_own():
    assert "Error: No such command 'statsu'" in itako("statsu", status=2).stderr
