"""JSON from other people, refused before it is parsed if it nests too deep."""

import re
from itertools import accumulate
from pathlib import Path
from typing import Any

from tui.base.problem import Problem, file_problem
from tui.base.words import tr

DEPTH_LIMIT = 100
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_NOT_A_BRACKET = re.compile(r"[^\[\]{}]+")


def too_deep(path: Path | str) -> Problem:
    return file_problem(
        path,
        tr(f"nested deeper than the limit of {DEPTH_LIMIT} levels", f"入れ子が上限の {DEPTH_LIMIT} 段を超えています"),
    )


def parse_json(text: str, path: Path | str) -> Any:
    import json

    outside_strings = "".join(_ESCAPE.sub("", text).split('"')[::2])
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in _NOT_A_BRACKET.sub("", outside_strings))
    if any(depth > DEPTH_LIMIT for depth in depths):
        raise too_deep(path)
    try:
        return json.loads(text)
    except ValueError as error:
        cause = f"{_cause(text, error.pos)}{error}" if isinstance(error, json.JSONDecodeError) else error
        raise file_problem(path, tr(f"not valid JSON ({cause})", f"JSON として読めません ({cause})")) from error


def _cause(text: str, position: int) -> str:
    """What people and models put in JSON, for which the parser has only "Expecting value"."""
    if text.startswith(("//", "/*", "#"), position):
        return tr("remove the comment, which JSON does not allow; ", "JSON にコメントは書けません。削除してください。")
    if text.startswith(("```", "~~~"), position):
        return tr("remove the Markdown fence around it; ", "前後のコードフェンスを削除してください。")
    if text.startswith("<<<<<<<", position):
        return tr("resolve the conflict markers; ", "コンフリクトを解消してください。")
    if text.startswith(("]", "}"), position) and text[:position].rstrip().endswith(","):
        return tr("remove the comma before the closing bracket; ", "閉じかっこの前のカンマを削除してください。")
    return ""
