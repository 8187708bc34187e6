"""One call: `python -m tui.mcp.call TOOL SECONDS`, with the arguments as a line on standard input."""

import select
import sys
from contextlib import suppress
from importlib import import_module

import msgspec

from tui.base import words
from tui.base.json_text import to_json
from tui.base.plain import visible
from tui.base.problem import Problem, system_problem
from tui.mcp.caller import Caller
from tui.mcp.tools import project_tools

# A tool is the function of its name. A call loads only the module that has it.
_MODULES = {
    "memo": ("memo",),
    "search": ("search", "brief"),
    "logs": ("save_log", "read_log", "list_logs"),
    "cowork": ("cowork_new", "cowork_wait", "cowork_list", "cowork_read", "cowork_cancel"),
}


def _answer(name: str, call_seconds: int) -> str:
    (tool,) = (tool for tool in project_tools() if tool.name == name)
    arguments = msgspec.json.decode(sys.stdin.buffer.readline(), type=tool.arguments)
    caller = Caller(call_seconds, has_left=lambda: bool(select.select([sys.stdin], [], [], 0)[0]))
    words.speak(caller.language)
    (module,) = (import_module(f"tui.mcp.{module}") for module, names in _MODULES.items() if name in names)
    return str(getattr(module, name)(caller, arguments))


def main() -> None:
    try:
        failed, text = False, _answer(sys.argv[1], int(sys.argv[2]))
    except (Problem, OSError) as error:
        failed, text = True, str(error if isinstance(error, Problem) else system_problem(error))
    with suppress(BrokenPipeError), open(1, "wb", closefd=False) as output:
        output.write(to_json((failed, visible(text))))


if __name__ == "__main__":
    main()
