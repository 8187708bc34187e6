"""A verify command, rewritten so that bash lets no failure in it pass.

`bash -e -o pipefail` is not enough. It goes on after a failed `a && b` or `! a`, and inside `$(a; b)`; macOS's bash 3.2
also goes on after a failed `( )`, `[[ ]]` or `(( ))`. And it fails `long | grep -q x`, whose writer SIGPIPE ends.
Each addition hands on the status that it was given, so a function still means the same when `if` calls it.
"""

import re
from collections.abc import Iterator

from tui.records.plan.shell import Pipeline, Statement, parse_script

# On the command's first line, so that bash's messages have the right line numbers.
_OPENING = (
    "set -e -o pipefail; __status() { return $1; }; __writer() { [ $1 = 141 ] || return $1; }; "
    "__no_pipefail() { set +o pipefail; return $1; }; "
)
_CHECK = "; __status $?"
_LEAVES = re.compile(r"(?:\{(?:.*[;\n])?\s*+)?(?:(?:exit|return) [1-9]\d*+|continue|break)[\s;}]*+", re.DOTALL)
_READS_A_FILE = re.compile(r"<[^|;&\n)`]*+[)`]")  # `$(< file)` does so only with nothing beside it.
_UNSEPARATED = re.compile(r"[ \t]*+[a-z}]")  # As in `done }`, which our additions would run into.
_ASKS = re.compile(r"[ef]?grep|rg")


def strict_script(command: str) -> str | None:
    """None if the command is not a script."""
    statements = parse_script(command)
    if statements is None:
        return None
    pieces, last = [_OPENING], 0
    for place, addition in sorted(_additions(command, statements, asked=False), key=lambda each: each[0]):
        pieces += [command[last:place], addition]
        last = place
    return "".join(pieces) + command[last:]


def could_hide_failure(command: str) -> bool:
    """Whether plain `bash -e` might have passed it wrongly. One line of `a && b` has the status of what failed."""
    return bool(re.search(r"[|;\n]", command)) and strict_script(command) != _OPENING + command


def _additions(text: str, statements: list[Statement], *, asked: bool) -> Iterator[tuple[int, str]]:
    """`asked` is true within a condition."""
    for pipelines in (statement.pipelines for statement in statements):
        joints = [pipeline.joint for pipeline in pipelines]
        last_or = max((number for number, joint in enumerate(joints) if joint == "||"), default=-1)
        # What stands before `&& exit 1` is a condition, written the short way.
        guard = max((n for n, each in enumerate(pipelines[1:], 1) if _is_guarded(text, each, joints[n - 1])), default=0)
        for number, pipeline in enumerate(pipelines):
            is_condition = asked or number < guard
            yield from _within(text, pipeline, asked=is_condition or pipeline.negated, waited_for=joints[-1] != "&")
            if is_condition or number <= last_or or joints[-1] == "&":
                continue
            if pipeline.negated or (len(pipeline.commands) == 1 and not pipeline.commands[0].words):
                yield pipeline.end, _CHECK
            if pipeline.joint == "&&":
                yield pipeline.end, _CHECK
            elif guard and number == guard:
                yield pipeline.end, " || :"
        if _UNSEPARATED.match(text, pipelines[-1].end):
            yield pipelines[-1].end, ";"


def _is_guarded(text: str, pipeline: Pipeline, joint_before: str) -> bool:
    return joint_before == "&&" and bool(_LEAVES.fullmatch(text, pipeline.start, pipeline.end))


def _within(text: str, pipeline: Pipeline, *, asked: bool, waited_for: bool) -> Iterator[tuple[int, str]]:
    is_pipe = waited_for and len(pipeline.commands) > 1
    if is_pipe:
        yield pipeline.start, "{ __no_pipefail $? && :; "
    for block in (block for command in pipeline.commands for block in command.blocks):
        if block.kind == "substitution" and block.statements:
            if _READS_A_FILE.match(text, block.statements[0].start):
                continue
            yield block.statements[0].start, "set -e; "
        yield from _additions(text, block.statements, asked=asked or block.kind == "condition")
    if is_pipe:
        # The statuses are played again as a second pipe, which also leaves PIPESTATUS as the script expects it.
        # In `if tests | grep -q FAIL`, grep's answer is what was asked for, however the tests ended.
        reader, last = pipeline.commands[-1].words[:1], len(pipeline.commands) - 1
        writer = ":" if asked and reader and _ASKS.fullmatch(reader[0]) else "__writer"
        again = " | ".join(f"{writer if n < last else '__status'} ${{__piped[{n}]}}" for n in range(last + 1))
        yield pipeline.end, f"; __piped=(${{PIPESTATUS[@]}}); set -o pipefail; {again} || __status $?; }}"
