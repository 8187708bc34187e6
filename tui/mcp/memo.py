"""The `memo` tool. It adds to the chart, and tells nothing of what is there."""

from tui.base import clock, places
from tui.base.problem import tilde
from tui.base.words import tr
from tui.companion.checkin.memos import add_memo
from tui.companion.root import make_root, no_root
from tui.mcp.caller import Caller
from tui.mcp.confinement import lies_in, write_only_in
from tui.mcp.tools import Memo


def memo(caller: Caller, given: Memo) -> str:
    project, root = caller.project, caller.root
    if root is None:
        raise no_root()
    make_root(root)
    if lies_in(root, project.tree):  # Then the agent could have put a link in the chart's place.
        write_only_in(project.tree)
    add_memo(root, given.text, clock.now(), (tilde(project.main),))
    chart = tilde(root / places.CHART)
    return tr(f"Memo added to {chart}", f"{chart} にメモを追加しました")
