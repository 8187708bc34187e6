"""How things stand in a root: its chart, its slots and its persona, kept fresh and never raising."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from tui.base import places
from tui.base.files import Signature, signature
from tui.base.problem import Problem, naming
from tui.base.settings import Settings
from tui.base.words import Language, language
from tui.companion.chart_warnings import chart_warnings
from tui.records.chart.chart import Chart, read_chart
from tui.records.persona import PLAIN, Persona, choose_persona
from tui.schedule.timetable import Timetable


class ChartCache:
    """What cannot be read keeps its last good value, and has a line in `problems`."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self.settings = settings
        self.chart = Chart("", root / places.CHART)
        self.chart_problem = ""
        self.problems: list[str] = []
        self.timetable = Timetable(settings.schedule, ())
        self._read: Signature = None
        self._persona: tuple[Persona, tuple[str, Language, Signature]] | None = None
        self._persona_problem = ""

    def refresh(self, now: datetime) -> None:
        self._refresh_chart()
        self.problems = [self.chart_problem, self._persona_problem, *chart_warnings(self.chart)]
        schedule, absences = self.settings.schedule, self.chart.absences.values()
        try:
            self.timetable = Timetable(schedule, absences)
            next(self.timetable.slots_after(now), None)
        except Problem as problem:
            self.problems.append(str(problem))
            self.timetable = Timetable(replace(schedule, holidays=""), absences)

    def _refresh_chart(self) -> None:
        path = self.root / places.CHART
        seen = signature(path)
        if seen and seen == self._read:
            return
        try:
            with naming(self.root):
                self.root.stat()
            self.chart, self.chart_problem, self._read = read_chart(path), "", seen
        except Problem as problem:
            self.chart_problem, self._read = str(problem), None

    @property
    def persona(self) -> Persona:
        """Read when somebody is about to speak, because it needs YAML."""
        wanted = self.settings.persona, language()
        if (
            self._persona
            and not self._persona_problem
            and self._persona[1] == (*wanted, signature(self._persona[0].path))
        ):
            return self._persona[0]
        with suppress(ValueError):
            self.problems.remove(self._persona_problem)
        try:
            persona, self._persona_problem = choose_persona(self.settings.persona, self.root), ""
        except Problem as problem:
            persona, self._persona_problem = choose_persona(PLAIN, None), str(problem)
            self.problems.append(self._persona_problem)
        self._persona = persona, (*wanted, signature(persona.path))
        return persona
