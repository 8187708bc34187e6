"""`itako-tui mcp`"""

import os

import click

from tui.mcp.tools import USUAL_CALL_SECONDS, serve_project


@click.command()
@click.option(
    "--call-limit",
    type=click.IntRange(1, 86_400),
    default=USUAL_CALL_SECONDS,
    metavar="SECONDS",
    help="How long the agent allows one tool call (60).",
)
@click.pass_context
def command(context: click.Context, call_limit: int) -> None:
    """Serve this project's memos, logs, search and requests to an agent, over MCP on standard input and output."""
    if root := context.find_root().params["root"]:
        os.environ["ITAKO_ROOT"] = str(root)  # For each call's process.
    serve_project(call_limit)
