"""What happens in the demo: a week spent making an API client retry, and writing its handbook."""

from typing import NamedTuple

from tui.base.words import Phrase
from tui.records.chart.history import Outcome
from tui.records.sessions.session import State

API, HANDBOOK = "api", "handbook"
CLIENT, RETRY, TESTS = "src/client.ts", "src/retry.ts", "test/retry.test.ts"


class Step(NamedTuple):
    days_ago: int
    hour: int
    action: Phrase
    outcome: Outcome | None
    account: Phrase | None = None
    project: str = API
    edits: tuple[tuple[str, int], ...] = ()
    commit: Phrase | None = None
    ticks: bool = False
    """Whether the commit ticks the plan's next item."""
    log: tuple[str, Phrase] | None = None


BACKGROUND = Phrase(
    "Version 2 of the client ships at the end of the month. Mornings are best for hard things.",
    "月末にクライアントの v2 をリリース。難しいことは午前中が向いている。",
)
NOTE = Phrase("Keep it short in the morning", "朝は手短に")
MEMO = Phrase("Support says the 429s cluster on the hour", "サポートより: 429 は毎時0分に集中しているらしい")
CANDIDATES = (
    Phrase("Draft the release notes", "リリースノートの下書きを作る"),
    Phrase("Remove the old timeout option", "古い timeout オプションを消す"),
    Phrase("Book the dentist", "歯医者を予約する"),
)
PURPOSE = Phrase("The client survives rate limits without losing a request.", "レート制限中もリクエストを失わない。")
PLAN = (
    Phrase("Reproduce the dropped requests", "リクエストの欠落を再現する"),
    Phrase("Retry with back-off", "バックオフ付きで再試行する"),
    Phrase("Honour Retry-After", "Retry-After に従う"),
    Phrase("Cap the total wait", "待ち時間の合計に上限を付ける"),
    Phrase("Add jitter to the back-off", "バックオフにゆらぎを加える"),
    Phrase("Log each retry", "再試行をログに残す"),
)
CHECK = 'grep -q jitter src/retry.ts || { echo "FAIL: retries are not spread out (no jitter)"; exit 1; }\necho ok\n'

ACTION = Phrase("Write the tests for the wait limit", "待ち時間の上限のテストを書く")
PAST = (
    Step(
        6, 9, Phrase("Find out why requests get dropped", "リクエストが消える原因を調べる"), "done",
        Phrase("only under 429; timeouts are innocent", "429 のときだけ消える。タイムアウトは無関係"),
        edits=((TESTS, 7), (CLIENT, 2)),
        commit=Phrase("Reproduce the dropped requests", "欠落を再現するテストを追加"), ticks=True,
        log=("explorer-drops", Phrase(
            "# Where requests get dropped\n\nThe client treats 429 like any other 4xx and gives up.\n",
            "# リクエストが消える場所\n\nクライアントは 429 をほかの 4xx と同じに扱い、あきらめています。\n",
        )),
    ),
    Step(6, 16, Phrase("Sketch the retry design", "再試行の設計を考える"), "partly", edits=((RETRY, 4),)),
    Step(
        5, 9, Phrase("Write the retry loop", "再試行のループを書く"), "done",
        edits=((RETRY, 13), (CLIENT, 6), (TESTS, 4)),
        commit=Phrase("Retry with exponential back-off", "指数バックオフで再試行する"), ticks=True,
    ),
    Step(
        5, 13, Phrase("Outline the handbook's error page", "ハンドブックのエラーの章立てを決める"), "other",
        Phrase("the afternoon went to a support call", "午後は問い合わせ対応で終わった"),
    ),
    Step(
        4, 9, Phrase("Honour Retry-After", "Retry-After に対応する"), "stuck",
        Phrase("the header can be a date as well as seconds", "ヘッダは秒数だけでなく日付でも来る"),
        edits=((RETRY, 11), (TESTS, 3)),
    ),
    Step(
        4, 16, Phrase("Parse just the date form", "日付形式の解釈だけ書く"), "done",
        Phrase("a smaller step did it", "小さく切ったら進んだ"), edits=((RETRY, 5), (TESTS, 5)),
        commit=Phrase("Read both forms of Retry-After", "Retry-After の両形式を読む"), ticks=True,
    ),
    Step(
        3, 13, Phrase("Write the handbook's error page", "ハンドブックのエラーの章を書く"), "done",
        project=HANDBOOK, edits=(("errors.md", 12), ("index.md", 2)),
        commit=Phrase("Explain the error codes", "エラーコードの説明を追加"),
        log=("writer-errors", Phrase(
            "# The error page, first draft\n\nTwo codes have no example yet. Retry advice is left for later.\n",
            "# エラーの章の初稿\n\n2つのコードにはまだ例がありません。再試行の説明は後回しにしました。\n",
        )),
    ),
    Step(
        3, 16, Phrase("Add examples to the error page", "エラーの章に例を足す"), "partly", project=HANDBOOK,
        edits=(("errors.md", 6),),
    ),
    Step(
        2, 9, Phrase("Measure the cache under load", "負荷をかけてキャッシュを測る"), "done",
        Phrase("the cache hides one 429 in three", "キャッシュで 429 が3割減る"),
        edits=(("src/cache.ts", 8), (CLIENT, 3)),
        commit=Phrase("Count cache hits", "キャッシュのヒット数を数える"),
        log=("bench-cache", Phrase(
            "# The cache under load\n\nOf 900 requests, 290 never reached the server.\n",
            "# 負荷時のキャッシュ\n\n900 件のうち 290 件はサーバーに届かずに済みました。\n",
        )),
    ),
    Step(2, 13, ACTION, "not started"),
    Step(2, 16, ACTION, "partly", edits=((TESTS, 4),)),
    Step(
        1, 13, ACTION, "stuck", Phrase("the fake clock does not move the timers", "時計を進めてもタイマーが動かない"),
        edits=((TESTS, 9), (RETRY, 2)),
    ),
)  # fmt: skip

TODAY = (
    Step(
        0, 0, ACTION, None, edits=((CLIENT, 14), (RETRY, 5), (TESTS, 5)),
        commit=Phrase("Give up after a minute in all", "合計1分であきらめる"), ticks=True,
        log=("reviewer-retry", Phrase(
            "# Review of the retry loop\n\nEvery client waits equally long, so they all retry together. Add jitter.\n",
            "# 再試行ループのレビュー\n\n待ち時間が皆同じで、一斉に再試行します。ゆらぎが必要です。\n",
        )),
    ),
    Step(
        0, 0, ACTION, None, project=HANDBOOK, edits=(("retries.md", 5), ("index.md", 2)),
        commit=Phrase("Start the page on retries", "再試行の章を書き始める"),
    ),
)  # fmt: skip

REVIEW = Phrase("Review the cache design", "キャッシュ設計のレビュー")
REVIEW_RESULT = Phrase(
    "# The cache design\n\n## Blockers\n\n- A 429 is cached like a success, so a retry reads it back.\n\n"
    "## Suggestions\n\n- Give entries a lifetime.\n",
    "# キャッシュ設計について\n\n## ブロッカー\n\n- 429 もキャッシュされ、再試行がそれを読んでしまいます。\n\n"
    "## 改善提案\n\n- エントリに有効期限を付けましょう。\n",
)
OPEN_REQUEST = Phrase("Proofread the error page", "エラーの章の校正")

ASKED = Phrase("{}. Run the tests before you stop.", "{}。終わる前にテストを実行してください。")
SESSIONS_TODAY = (
    (Phrase("Cap the total wait", "待ち時間の合計に上限を付ける"),
     Phrase("It gives up after a minute. 2 tests still fail.", "1分で打ち切ります。テストは2件失敗のままです。")),
    (Phrase("Start the page on retries", "再試行の章を書き始める"),
     Phrase("The outline and the first example are in.", "章立てと最初の例を書きました。")),
)  # fmt: skip
LIVE: tuple[tuple[State, int, str, Phrase, Phrase], ...] = (
    ("waiting", 2, API, Phrase("Clamp the jitter", "ゆらぎの幅を制限する"), Phrase("npm test", "npm test")),
    ("failed", 9, HANDBOOK, Phrase("Check the links", "リンク切れを調べる"),
     Phrase("Credit balance is too low", "Credit balance is too low")),
    ("working", 1, API, Phrase("Log each retry", "再試行をログに残す"),
     Phrase("Adding the attempt number to each line.", "各行に試行回数を足しています。")),
)  # fmt: skip
"""The state, for how many minutes, the project, the task and the last words."""
