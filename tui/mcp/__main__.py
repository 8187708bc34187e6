"""What `install` registers: `python -m tui.mcp [SECONDS]`, which is `itako-tui mcp` without loading the commands."""

import sys

from tui.mcp.tools import serve_project

serve_project(*map(int, sys.argv[1:2]))
