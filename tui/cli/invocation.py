"""What every command starts from: the settings, the root and the language."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

import click

from tui.base import words
from tui.base.problem import Problem
from tui.base.settings import Settings, load_settings
from tui.companion.root import find_root, language_for


class Invocation:
    def __init__(self, root: Path | None) -> None:
        self._given = root
        words.speak(self._language)

    @cached_property
    def settings(self) -> Settings:
        return load_settings()

    @cached_property
    def known_root(self) -> Path | None:
        return find_root(self._given, lambda: self.settings)

    @property
    def root(self) -> Path:
        if self.known_root is None:
            raise Problem(
                words.tr(
                    "no chart.md yet; run `itako-tui` once to make one, or give --root DIR",
                    "chart.md がまだありません。一度 `itako-tui` を起動するか、--root DIR を指定してください",
                )
            )
        return self.known_root

    def _language(self) -> words.Language:
        with suppress(Problem):
            return language_for(self.settings, self.known_root)
        return words.locale_language()


pass_invocation = click.make_pass_decorator(Invocation)
