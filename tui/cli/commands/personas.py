import click

from tui.base.problem import Problem, tilde
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import table, warn
from tui.records.persona import choose_persona, persona_files, read_persona


@click.command("personas")
@pass_invocation
def command(invocation: Invocation) -> None:
    """List the personas. A * marks the one in use."""
    chosen = choose_persona(invocation.settings.persona, invocation.known_root)
    files = persona_files(invocation.known_root)
    rows = []
    for name, path in (files if chosen.path in files.values() else {tilde(chosen.path): chosen.path} | files).items():
        try:
            persona = read_persona(path)
            rows.append(("*" if path == chosen.path else " ", name, persona.model or "-", persona.description[:80]))
        except Problem as problem:
            warn(str(problem))
    table(("", tr("name", "名前"), tr("model", "モデル"), tr("description", "説明")), rows)
