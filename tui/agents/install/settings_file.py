"""A settings file of an agent, into which our hooks and our server go, and out of which they come without a trace."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tui.agents.install.change import FileChange
from tui.agents.install.json_settings import Json, empty_parts, our_commands, set_ours
from tui.agents.install.server import SERVER_NAME, is_our_server
from tui.base import places
from tui.base.files import open_text
from tui.base.problem import Problem, file_problem, tilde
from tui.base.state import StateFile
from tui.base.words import tr


class Receipt(Struct, frozen=True):
    """What uninstall cannot tell from the settings themselves."""

    were_empty: frozenset[str] = frozenset()
    """The lists and objects that were there with nothing in them, and so must stay when ours go."""
    made_file: bool = False
    backup: str = ""
    """The settings as they were before the first install."""


R = TypeVar("R", bound=Receipt)


def receipt_for(path: Path, kind: type[R]) -> StateFile[R]:
    return StateFile(places.state_folder() / "installs" / f"{places.folder_key(path)}.json", kind)


def words_of_server(entry: object) -> list[str]:
    given = [entry.get("command"), entry.get("args")] if isinstance(entry, dict) else []
    return [str(word) for part in given for word in (part if isinstance(part, list) else [part]) if word]


class SettingsFile(ABC, Generic[R]):
    def __init__(self, path: Path, receipt: StateFile[R], events: Iterable[str] = (), servers: str = "") -> None:
        """`events` are those of our hooks under `hooks`, and `servers` is the key under which MCP servers go."""
        self.path, self._receipt, self._events, self._servers = path, receipt, tuple(events), servers

    @abstractmethod
    def parse(self, text: str) -> object:
        """An empty text is an empty object. It may raise a Problem."""

    @abstractmethod
    def patched(self, text: str, value: Json) -> str: ...

    def read(self) -> Json:
        return self._opened()[1]

    def our_hooks(self) -> dict[str, list[str]]:
        return our_commands(self.read())

    def hook_commands(self) -> list[str]:
        return [command for commands in self.our_hooks().values() for command in commands]

    def our_server(self) -> list[str]:
        """Its command, as it stands in the file."""
        return self._server_in(self.read())

    def with_ours(
        self, hooks: Mapping[str, Json | list[Json]] = {}, server: Json | None = None, *, keep_places: bool = False
    ) -> FileChange:
        """`hooks` has a group, or several, for each event. What the user has added to our server's entry stays."""
        notes = []

        def wire(settings: Json, receipt: R) -> R:
            if hooks:
                set_ours(settings, hooks, receipt.were_empty, keep_places=keep_places)
            if server:
                servers = settings.setdefault(self._servers, {})
                if SERVER_NAME not in servers or self._server_in(settings):
                    servers[SERVER_NAME] = servers.get(SERVER_NAME, {}) | server
                else:
                    words = tr("left alone, since that name is yours", "同名のものがあるため変更しません")
                    notes.append(f"{words}: {self._servers}.{SERVER_NAME} ({tilde(self.path)})")
            return receipt

        return self.installing(wire)._replace(notes=notes)

    def without_ours(self, *, keep_places: bool = False) -> FileChange:
        def unwire(settings: Json, receipt: R) -> None:
            if self._events:
                set_ours(settings, {}, receipt.were_empty, keep_places=keep_places)
            if self._server_in(settings):
                del settings[self._servers][SERVER_NAME]
                if not settings[self._servers] and self._servers not in receipt.were_empty:
                    del settings[self._servers]

        return self.removing(unwire)

    def installing(self, wire: Callable[[Json, R], R]) -> FileChange:
        """`wire` changes the settings that it is given."""
        (text, settings), receipt = self._opened(), self._receipt.read()
        if not (self._events and our_commands(settings)) and not self._server_in(settings):
            # Ours were taken out by hand, if they were ever there: what is empty now is what counts.
            receipt = replace(receipt, were_empty=frozenset(), backup="", made_file=not self.path.exists())
        empty = {self._servers} if settings.get(self._servers) == {} else set()
        empty |= empty_parts(settings) if self._events else set()
        receipt = wire(new := deepcopy(settings), replace(receipt, were_empty=receipt.were_empty | empty))

        def keep_receipt(backup: Path | None) -> None:
            self._receipt.write(replace(receipt, backup=receipt.backup or str(backup or "")))

        return FileChange(self.path, text, text if new == settings else self.patched(text, new), keep_receipt)

    def removing(self, unwire: Callable[[Json, R], object]) -> FileChange:
        """Back to the very bytes, if nothing else has changed."""
        (text, settings), receipt = self._opened(), self._receipt.read()
        unwire(new := deepcopy(settings), receipt)
        after = text if new == settings else self.patched(text, new)
        with suppress(Problem):  # Only the backup knows the white space that an empty list or object had in it.
            original = open_text(Path(receipt.backup)).text if receipt.backup else ""
            if original and self.parse(original) == new and self.patched(original, settings) == text:
                after = original
        if "".join(after.split()) in ("", "{}"):
            after = "" if receipt.made_file and not self.path.is_symlink() else after or "\n" * bool(text)
        return FileChange(self.path, text, after, finish=self._receipt.remove)

    def _server_in(self, settings: Json) -> list[str]:
        words = words_of_server(settings.get(self._servers, {}).get(SERVER_NAME)) if self._servers else []
        return words if is_our_server(words) else []

    def _opened(self) -> tuple[str, Json]:
        """Settings that we could not add to without harm are refused."""
        text = open_text(self.path).text
        way_out = tr("mend it and try again; nothing was changed", "直してからやり直してください。何も変更していません")
        try:
            settings = self.parse(text)
        except Problem as problem:
            raise Problem(f"{problem}; {way_out}") from problem

        def not_an_object(what: str) -> Problem:
            cause = tr(f"{what} is not an object; {way_out}", f"{what} がオブジェクトではありません。{way_out}")
            return file_problem(self.path, cause)

        if not isinstance(settings, dict):
            raise not_an_object(tr("the file", "ファイル全体"))
        for key in filter(None, ("hooks" if self._events else "", self._servers)):
            if not isinstance(settings.get(key, {}), dict):
                raise not_an_object(f"`{key}`")
        for event in self._events:
            if not isinstance(settings.get("hooks", {}).get(event, []), list):
                key = f"`hooks.{event}`"
                cause = tr(f"{key} is not a list; {way_out}", f"{key} が配列ではありません。{way_out}")
                raise file_problem(self.path, cause)
        return text, settings
