"""OpenCode's sessions, all in one database. A subagent's is a session with a parent."""

import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from tui.agents.adapter import Status
from tui.agents.opencode.database import opened
from tui.agents.opencode.folders import data_folder, database_file
from tui.records.sessions.facts import Reading, Source

_MESSAGE_SIZE = 4000
_DEEPEST = 10
# A session's own time does not move with each message. All of this is answered from indexes and a few rows.
_SESSIONS = """SELECT id, parent_id, title, time_updated,
    (SELECT count(*) FROM message WHERE session_id = session.id),
    (SELECT max(time_updated, coalesce((SELECT max(time_updated) FROM part WHERE message_id = message.id), 0))
        FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1)
    FROM session WHERE typeof(id) = 'text' AND"""

folder = data_folder


def sources(near: Sequence[Path] = ()) -> Iterator[Source]:
    inside = " OR ".join(["instr(directory, CAST(? AS TEXT)) = 1"] * len(near)) or "1"
    return _sources(database_file(), f"({inside})", [os.fsencode(tree) for tree in near])


def sources_of(status: Status) -> Iterator[Source]:
    family = "(id = ?1 OR parent_id = ?1 OR parent_id IN (SELECT id FROM session WHERE parent_id = ?1))"
    return _sources(status.history or database_file(), family, [status.id])


def _sources(path: str, where: str, values: Sequence[object]) -> Iterator[Source]:
    if not os.path.exists(path) or (os.path.isfile(path) and not os.path.getsize(path)):
        return
    with opened(path) as database:
        rows = database.execute(f"{_SESSIONS} {where}", values).fetchall()
    parents = {session: parent for session, parent, *_ in rows}
    for session, _, title, updated, messages, last in rows:
        main = session
        for _ in range(_DEEPEST):
            main = parents.get(main) or main
        changed = max((at for at in (updated, last) if isinstance(at, int)), default=0) / 1000
        version = f"{updated} {messages} {last} {zlib.crc32(ascii(title).encode())}"
        yield Source(path, version, changed, messages * _MESSAGE_SIZE, str(main), session)


def read(source: Source, cursor: bytes) -> Reading:
    from tui.agents.opencode.reader import read_on

    return read_on(source, cursor)
