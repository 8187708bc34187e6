"""The section that tells the worker that someone is waiting."""

import re
from datetime import datetime

from tui.base.files import newline_of
from tui.base.words import tr

# The heading, one line of times, and the bullets about `status`: whatever a worker adds below is not part of it.
SECTION = re.compile(
    r"\r?\n## ⏰ (?:CLI 側で待ち受け中|Waiting on the CLI side)[ \t]*(?:\r?\n){1,2}"
    r"(?P<times>[^\r\n#-][^\r\n]*)(?:\r?\n|\Z)"
    r"(?:(?:\r?\n)?- (?=[^\r\n]*status)[^\r\n]*(?:\r?\n|\Z)){0,3}"
)


def without_waiting(text: str) -> str:
    return SECTION.sub(lambda match: "" if match.end() == len(text) else newline_of(text), text)


def with_waiting(text: str, start: datetime, deadline: datetime) -> str:
    minutes = f"{round((deadline - start).total_seconds() / 60, 3):g}"
    since = f"{start:%Y-%m-%d %H:%M:%S %z}"
    section = tr(
        f"""
## ⏰ Waiting on the CLI side

Someone is waiting for this request right now (time limit: {minutes} min, start: {since}).

- As soon as you finish, set status to `completed`.
- If you will not do it, set status to `cancelled` and add `cancelled_reason`.
- If it will take a while, set status to `in_progress`, and they will be told.
""",
        f"""
## ⏰ CLI 側で待ち受け中

依頼者がいま、この依頼の完了を待っています（タイムアウト: {minutes} 分、開始: {since}）。

- 終わり次第、status を `completed` にしてください。
- 引き受けない場合は、status を `cancelled` にして `cancelled_reason` を足してください。
- 時間がかかりそうなら、status を `in_progress` にすると依頼者に伝わります。
""",
    )
    return without_waiting(text) + section.replace("\n", newline_of(text))
