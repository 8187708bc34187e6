"""Run as `python -IS start_edit.py`. A script is compiled at every start and a module is not, so this one is tiny."""

import posix
import sys

if __name__ == "__main__":
    sys.path.append(__file__.removesuffix("/tui/agents/hooks/start_edit.py"))
    from tui.agents.hooks.edit import main

    main()
    posix._exit(0)  # Nothing is left to flush, and shutting Python down takes as long as the work did.
