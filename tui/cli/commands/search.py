"""`itako-tui search`"""

from collections.abc import Iterable
from functools import cache
from itertools import islice

import click

from tui.base import clock
from tui.base.json_text import to_json
from tui.base.matching import around, terms_of
from tui.base.plain import shorten
from tui.base.problem import tilde
from tui.base.words import tr
from tui.cli.histories import with_histories
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import table, warn
from tui.insight.search import SOURCES, Hit, search

_LONGEST_LINE = 500
_AT_A_TIME = 10_000
"""A common word can be on millions of lines, which are printed as they come and not held."""


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print a list of hits as JSON.")
@pass_invocation
def command(invocation: Invocation, words: tuple[str, ...], as_json: bool) -> None:
    """Print each line of the chart, plans, results, logs, sessions and commits that holds all the WORDS."""
    terms = terms_of(words)
    if not terms:
        raise click.UsageError(tr("give a word to search for", "検索する言葉を指定してください"))
    scope = invocation.scope
    with_histories(invocation.settings, lambda: None)
    hits = search(invocation.root, words, clock.now(), scope, report=lambda problem: warn(str(problem)))
    batches = iter(lambda: list(islice(hits, _AT_A_TIME)), [])
    if as_json:
        _say_as_one_list(batches)
        return
    names, place = {source: str(name) for source, name in SOURCES.items()}, cache(tilde)

    def row(hit: Hit) -> tuple[str, ...]:
        text = shorten(around(hit.line, terms, _LONGEST_LINE), _LONGEST_LINE)
        return str(hit.date), names[hit.source], f"{place(hit.path)}:{hit.id[:8] or hit.number}", text

    found = False
    for batch in batches:
        table((tr("Date", "日付"), tr("Source", "種類"), tr("Where", "場所"), tr("Line", "内容")), map(row, batch))
        found = True
    if not found:
        warn(tr("nothing found", "見つかりませんでした"))


def _say_as_one_list(batches: Iterable[list[Hit]]) -> None:
    click.echo(b"[", nl=False)
    for number, batch in enumerate(batches):
        objects = [
            {"date": hit.date, "source": hit.source, "path": hit.path, "line": hit.number, "text": hit.line}
            | ({"id": hit.id} if hit.id else {})
            for hit in batch
        ]
        click.echo(b"," * bool(number) + to_json(objects)[1:-1], nl=False)
    click.echo(b"]")
