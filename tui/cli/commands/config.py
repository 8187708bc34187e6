from contextlib import suppress

import click
import msgspec
import tomlkit

from tui.base import places
from tui.base.files import make_private_folder
from tui.base.problem import Problem, tilde
from tui.base.settings import Settings, change_setting, load_settings
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say


@click.command("config")
@click.argument("key", required=False)
@click.argument("value", required=False)
@click.option("--edit", is_flag=True, help="Open the settings file in $EDITOR.")
@click.option("--path", "only_path", is_flag=True, help="Print where the settings file is.")
@pass_invocation
def command(invocation: Invocation, key: str | None, value: str | None, edit: bool, only_path: bool) -> None:
    """Show the settings, show one KEY, or set it: config schedule.holidays JP."""
    path = places.settings_file()
    if only_path:
        say(str(path))
    elif edit:
        make_private_folder(path.parent)
        click.edit(filename=str(path))
        load_settings()
    elif key is None:
        say(f"# {tilde(path)}\n{tomlkit.dumps(_plain(load_settings()))}".rstrip())
    else:
        settings = load_settings() if value is None else _set(invocation, key, value)
        say(tomlkit.dumps({key.rpartition(".")[2]: _find(settings, key)}).rstrip())


def _set(invocation: Invocation, key: str, value: str) -> Settings:
    from tui.cli.setting_checks import checks

    root = None
    with suppress(Problem):  # The key that is being mended may be what is wrong.
        root = invocation.known_root
    return change_setting(key, _typed(key, value), checks(root).get(key.partition(".")[0]))


def _plain(settings: Settings) -> dict[str, object]:
    return {
        key: "" if value is None else value
        for key, value in msgspec.to_builtins(settings).items()
        if key != "language" or value
    }


def _find(settings: Settings, key: str) -> object:
    found: object = {"language": ""} | _plain(settings)
    for name in key.split(".", 1):
        if not isinstance(found, dict) or name not in found:
            raise Problem(
                tr(
                    f"unknown setting `{key}`; `itako-tui config` lists them",
                    f"`{key}` という設定はありません。`itako-tui config` で一覧できます",
                )
            )
        found = found[name]
    return found


def _typed(key: str, value: str) -> object:
    """Text needs no TOML quotes, and a list may be given as `09:00,15:00`."""
    default = "" if key.startswith("keys.") else _find(Settings(), key)
    if isinstance(default, str):
        return value
    if isinstance(default, tuple | list) and not value.startswith("["):
        return [item.strip() for item in value.split(",") if item.strip()]
    with suppress(tomlkit.exceptions.TOMLKitError):
        return tomlkit.value(value)
    return value
