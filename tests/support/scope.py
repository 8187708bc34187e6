"""A scope without a settings file."""

from tui.base.settings import Ledger, Model, Settings
from tui.records.scope import Scope


def scope_of(exclude=(), audience="user", *, shared=(), project=None):
    settings = Settings(ledger=Ledger(tuple(exclude)), model=Model(projects=tuple(map(str, shared))))
    return Scope(settings, audience, project)
