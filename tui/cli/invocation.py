"""What every command starts from: the settings, the root and the language."""

from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui.base import places, words
from tui.base.problem import Problem
from tui.base.settings import Settings, load_settings
from tui.base.state import StateFile
from tui.companion.root import find_root, language_for, make_root, no_root
from tui.records.chart.chart import Chart, read_chart

if TYPE_CHECKING:
    from tui.companion.checkin.commands import Command
    from tui.records.scope import Scope
    from tui.schedule.journal import Journal
    from tui.schedule.timetable import Timetable


class Invocation:
    def __init__(self, root: Path | None) -> None:
        self._given = root
        words.speak(self._language)

    @cached_property
    def settings(self) -> Settings:
        return load_settings()

    def settings_or_defaults(self) -> Settings:
        """For a caller that reports a wrong settings file itself. From then on, the defaults stand in for it."""
        try:
            return self.settings
        except Problem:
            self.settings = Settings()
            return self.settings

    @cached_property
    def scope(self) -> "Scope":
        """The user's own."""
        from tui.records.scope import Scope

        return Scope(self.settings)

    @cached_property
    def known_root(self) -> Path | None:
        return find_root(self._given, lambda: self.settings)

    @property
    def root(self) -> Path:
        if self.known_root is None:
            raise no_root()
        return self.known_root

    @cached_property
    def chart(self) -> Chart:
        return read_chart(self.root / places.CHART)

    @property
    def journal(self) -> "StateFile[Journal]":
        from tui.schedule.journal import Journal, journal_path

        return StateFile(journal_path(self.root), Journal)

    @property
    def timetable(self) -> "Timetable":
        from tui.schedule.timetable import Timetable

        return Timetable(self.settings.schedule, self.chart.absences.values())

    def apply(self, command: "Command", now: datetime) -> None:
        """One step of the check-in service, for a command that holds no conversation."""
        from tui.companion.checkin.service import CheckInService

        make_root(self.root)
        service = CheckInService(self.root, self.settings)
        if service.apply(command, now).work_is_due and service.look(now).conversation is None:
            service.catch_up(now)

    def _language(self) -> words.Language:
        with suppress(Problem):
            return language_for(self.settings, self.known_root, lambda _: self.chart)
        return words.locale_language()


pass_invocation = click.make_pass_decorator(Invocation)
