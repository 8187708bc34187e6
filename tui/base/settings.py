"""The user's settings. Each `description` is also the reference page's text."""

import re
from collections.abc import Callable
from datetime import time
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct, field

from tui.base import places
from tui.base.files import MB, edit_text, exists, make_private_folder, read_text
from tui.base.plain import encodable
from tui.base.problem import file_problem
from tui.base.words import WEEKDAYS, Language, tr

BackendName = Literal["builtin", "claude-code", "anthropic", "openai"]
DAYS = tuple(day.lower() for day in WEEKDAYS["en"])
_FULL_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def _about(text: str) -> Meta:
    return Meta(description=text)


def _one_of(choices: object) -> str:
    *others, last = (f"`{word}`" for word in get_args(choices))
    return f"{', '.join(others)} or {last}."


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Schedule(_Table, frozen=True):
    times: Annotated[tuple[str, ...], _about("When to check in, in local time.")] = ("09:00", "13:00", "16:00", "20:00")
    days: Annotated[tuple[str, ...], _about("On which weekdays.")] = DAYS
    holidays: Annotated[str, _about("No check-ins on this country's public holidays: `JP`, `US-CA`.")] = ""

    def __post_init__(self) -> None:
        self.clock_times()
        self.weekdays()

    def clock_times(self) -> list[time]:
        times = set()
        for text in self.times:
            match = re.fullmatch(r"(\d{1,2})(?:[:：](\d\d))?", text.strip())
            if not match or int(match[1]) > 23 or int(match[2] or 0) > 59:
                raise ValueError(
                    f'`times`: "{text}" ' + tr("is not a time like 09:00", "は 09:00 の形で書いてください")
                )
            times.add(time(int(match[1]), int(match[2] or 0)))
        return sorted(times)

    def weekdays(self) -> set[int]:
        known = {name: index for names in (DAYS, _FULL_DAYS, WEEKDAYS["ja"]) for index, name in enumerate(names)}
        for text in self.days:
            if text.lower() not in known:
                raise ValueError(f'`days`: "{text}" ' + tr("is not a weekday like mon", "は mon の形で書いてください"))
        return {known[text.lower()] for text in self.days}


class Model(_Table, frozen=True):
    backend: Annotated[BackendName, _about(_one_of(BackendName))] = "builtin"
    name: Annotated[str, _about("The model. Empty: the persona's `model`, where the back end knows it.")] = ""
    base_url: Annotated[str, _about("Another server for `openai` (Ollama, llama.cpp, LM Studio) or `anthropic`.")] = ""
    timeout: Annotated[float, Meta(gt=0, description="Seconds of silence before the built-in voice takes over.")] = 60
    projects: Annotated[tuple[str, ...], _about("Folders of the projects that a model may be told about.")] = ()


class Notify(_Table, frozen=True):
    bell: Annotated[bool, _about("Ring the terminal bell, which flags a hidden tmux window.")] = True
    desktop: Annotated[bool, _about("Send a desktop notice. It holds none of your text.")] = True
    command: Annotated[tuple[str, ...], _about("Also run this argument list, without a shell.")] = ()
    agents: Annotated[
        bool,
        _about("One notice when a session has waited 10 s or failed, or after two minutes if its pane is in view."),
    ] = True


class Sessions(_Table, frozen=True):
    keep_text: Annotated[bool, _about("Keep prompts and replies after the agent has deleted its own history.")] = False


class Ledger(_Table, frozen=True):
    exclude: Annotated[tuple[str, ...], _about("Path globs that are never shown, and never sent to a model.")] = ()


class Settings(_Table, frozen=True):
    root: Annotated[str, _about("The folder that holds `chart.md`.")] = ""
    language: Annotated[Language | None, _about("`ja` or `en`. Unset: the chart's language, else the locale's.")] = None
    persona: Annotated[str, _about("A name or a path. Empty: `ROOT/.claude/agents/itako.md`, else `itako`.")] = ""
    theme: Annotated[str, _about("A Textual theme; the palette lists them.")] = "itako"
    schedule: Schedule = field(default_factory=Schedule)
    model: Model = field(default_factory=Model)
    notify: Notify = field(default_factory=Notify)
    ledger: Ledger = field(default_factory=Ledger)
    sessions: Sessions = field(default_factory=Sessions)
    keys: Annotated[dict[str, str], _about('Another chord for an action: `skip = "ctrl+g"`.')] = {}


def parse_settings(text: str) -> Settings:
    import tomllib  # Costs as much as starting Python, and many users have no settings file.

    try:
        written = tomllib.loads(text)
        _choose(written, "language", Language)
        _choose(written.get("model"), "backend", BackendName)
        return msgspec.convert(written, Settings)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = str(error).replace("Object contains unknown field", "unknown setting").replace("`$.", "`")
        way_out = tr("mend it with `itako-tui config --edit`", "`itako-tui config --edit` で直せます")
        raise file_problem(places.settings_file(), f"{cause}; {way_out}") from error


def _choose(table: object, key: str, choices: object) -> None:
    """In any letter case. A wrong word is refused here, since msgspec would not list the right ones."""
    if isinstance(table, dict) and isinstance(word := table.get(key), str):
        table[key] = word.strip().lower()
        if table[key] not in get_args(choices):
            known = ", ".join(get_args(choices))
            raise ValueError(f'`{key}`: "{word}" ' + tr(f"is not one of {known}", f"は使えません。候補: {known}"))


def load_settings() -> Settings:
    path = places.settings_file()
    return parse_settings(read_text(path, MB)) if exists(path) else Settings()


def change_setting(key: str, value: object, check: Callable[[Settings], object] | None = None) -> Settings:
    """Set one dotted key, such as `model.backend`, and keep the file's comments and layout."""
    import tomlkit

    def change(text: str) -> str:
        try:
            document = tomlkit.parse(text)
        except tomlkit.exceptions.TOMLKitError as error:
            raise file_problem(path, str(error)) from error
        *tables, name = key.split(".", 1)
        table: Any = document.setdefault(tables[0], tomlkit.table()) if tables else document
        if not isinstance(table, dict):
            raise file_problem(path, tr(f"unknown setting `{key}`", f"`{key}` という設定はありません"))
        table[name] = value
        changed = tomlkit.dumps(document)
        if changed != encodable(changed):
            cause = tr("the value is not UTF-8, so TOML cannot hold it", "値が UTF-8 でないため、TOML に保存できません")
            raise file_problem(path, f"`{key}`: {cause}")
        settings = parse_settings(changed)
        if check:
            check(settings)
        return changed

    path = places.settings_file()
    make_private_folder(path.parent)
    return parse_settings(edit_text(path, change))
