"""What a new request says. The worker knows nothing else."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from tui.base.masking import masked
from tui.base.plain import shorten, visible
from tui.base.words import tr
from tui.records.cowork.request import Request
from tui.records.cowork.windows import for_the_desktop

STAMP = "%Y-%m-%d %H:%M:%S"
# What a shell watcher, or we, would take for the protocol's own lines.
_PROTOCOL_LINE = re.compile(r"^(?=status[ \t]*[:：]|## ⏰)", re.MULTILINE | re.IGNORECASE)
_FILES = re.compile(r"(?mi)^#+ +(?:Files to read|読むファイル) *\n((?:(?!#).*\n?)*)")


def result_name(identifier: str) -> str:
    """Where the worker is asked to put the result, relative to the project."""
    return f"ops/active/cowork-result-{file_word(identifier)}.md"


def file_word(identifier: str) -> str:
    """An id as part of a file name. A hand-written one may hold anything."""
    return re.sub(r"[^\w.-]", "_", identifier)[:60]


def paste_line(request: Request) -> str:
    """The one line to give the worker. The path is whole, since the worker may have another folder open."""
    path = for_the_desktop(request.path, request.tree)
    return tr(f"Read {path} and do what it asks.", f"{path} を読んで作業してください。")


def named_files(request: Request) -> list[str]:
    """What is listed under "Files to read". A name that the task only mentions may be one to keep away from."""
    sections = _FILES.findall(request.body.replace("\xa0", " "))
    return re.findall(r"(?m)^[-*] +`?(.+?)`? *$", sections[-1]) if sections else []


def compose(identifier: str, task: str, tree: Path, files: Sequence[str], review: bool, now: datetime) -> str:
    task = masked(task).replace("\r\n", "\n").replace("\r", "\n").strip()
    first, _, rest = task.partition("\n")
    title = re.sub(r"^#+[ \t]+", "", first).strip()
    places = " = ".join(f"`{place}`" for place in dict.fromkeys([str(tree), for_the_desktop(tree, tree)]))
    parts = [f"# {shorten(title, 80)}"]
    parts += [tr("## Task", "## 依頼内容"), rest.strip("\n") if rest and len(title) <= 80 and title != first else task]
    parts += [
        tr("## Files to read", "## 読むファイル"),
        tr(f"Paths are relative to the project, {places}.", f"パスはプロジェクト {places} からの相対パスです。"),
        "\n".join(f"- `{file}`" for file in files)
        or tr("None is named: read what the task needs.", "指定はありません。必要なものを読んでください。"),
    ]
    if review:
        parts.append(_viewpoints())
    parts.append(_how_to_finish(result_name(identifier)))
    body = _PROTOCOL_LINE.sub(" ", visible("\n\n".join(parts)))
    return f"---\nid: {identifier}\nstatus: pending\ncreated_at: {now:{STAMP}}\n---\n{body}\n"


def _viewpoints() -> str:
    return tr(
        """## Review from four viewpoints

1. **Blind spots**: what has the author assumed, or not thought of?
2. **Error cases**: what happens on bad input, on failure, or when two things happen at once?
3. **Fit with existing conventions**: where does it differ from the rest of the project?
4. **What looks odd from your side**: you come to this fresh. What is unclear or surprising?

Report under two headings: **Blockers** (must be fixed first), then **Suggestions**.""",
        """## レビューの4観点

1. **盲点**: 作った本人が思い込んでいること、考えていないことはありませんか。
2. **エラーケース**: 不正な入力、途中の失敗、同時実行で何が起きますか。
3. **既存の規約との整合性**: プロジェクトの他の部分と食い違う点はありませんか。
4. **作業者から見た違和感**: 予備知識なしで読んで、わかりにくい点や意外な点はどこですか。

指摘は **ブロッカー**（先に直すべきもの）と **改善提案** の2つの見出しに分けてください。""",
    )


def _how_to_finish(result: str) -> str:
    return tr(
        f"""## How to finish

1. Write the result to `{result}`, with the conclusion in its first 20 lines.
2. Then edit the front matter at the top of this file, in one save, and leave `id` as it is:
   - set `status` to `completed`
   - add `review_output: {result}`
   - add `completed_at` (YYYY-MM-DD HH:MM:SS) and `completed_by` (your name)

To decline or give up, set `status` to `cancelled` and add `cancelled_reason`.
While you work, you may set `status` to `in_progress`. Do not move or delete this file.""",
        f"""## 終え方

1. 結果を `{result}` に書いてください。結論は最初の20行に入れてください。
2. そのあと、このファイル先頭のフロントマターを1回の保存で書き換えてください。`id` は変えません。
   - `status` を `completed` にする
   - `review_output: {result}` を足す
   - `completed_at`（YYYY-MM-DD HH:MM:SS）と `completed_by`（あなたの名前）を足す

断るときや途中でやめるときは、`status` を `cancelled` にして `cancelled_reason` を足してください。
作業中は `status` を `in_progress` にしてもかまいません。このファイルは移動も削除もしないでください。""",
    )
