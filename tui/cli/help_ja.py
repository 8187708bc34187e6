"""The Japanese for each command's and option's help, by its English on one line. A test holds the two together.

A command's first sentence is also its line in the list of commands.
"""

# ruff: noqa: E501
# fmt: off
HELP = {
    "A companion that checks in on your one next action. With no command, open the app.":
        "「次のアクション」ひとつの様子を尋ねに来る相棒です。コマンドを省くとアプリを開きます。",
    "The folder that holds chart.md.":
        "chart.md のあるフォルダ。",
    "Show the version and exit.":
        "バージョンを表示します。",
    "Show this message and exit.":
        "このヘルプを表示します。",
    # archive
    "Move all history but the last seven days to chart-archive.md.":
        "直近7日より前の履歴を chart-archive.md に移します。",
    # away
    'Hold no check-ins until UNTIL: 2026-08-16, Jan 8, fri, "tomorrow 15:00". A bare date counts whole. A range or a length will do too: 8/13-16, 3-5pm, next week, 3 days. With no dates, list the absences ahead.':
        'UNTIL までチェックインを休みます。例: 2026-08-16、1月8日、金曜、"明日 15:00"。日付だけなら、その日いっぱいです。8/13-16、来週、3日間 のような範囲や長さでも指定できます。日付を省くと、今後の不在予定を一覧します。',
    "Remove every absence that is not over.":
        "まだ終わっていない不在予定をすべて消します。",
    # backups
    "List the kept versions of the chart, newest first, and name entries that an outside save dropped.":
        "カルテのバックアップを新しい順に一覧します。他のアプリの保存で消えた項目があれば、それも知らせます。",
    "Stop offering vanished entry N, or all of them.":
        "消えた項目 N を戻さないことにします。N を省くと、すべてが対象です。",
    "Put vanished entry N back into the chart, or all of them.":
        "消えた項目 N をカルテに戻します。N を省くと、すべてが対象です。",
    "Put version N back. The chart as it is now becomes a backup first.":
        "バックアップ N を復元します。今のカルテは、先にバックアップとして残します。",
    "Print version N.":
        "バックアップ N を表示します。",
    # brief
    "Print what a fresh agent session in this project should know.":
        "新しく始めるエージェントへの申し送りを表示します。",
    # checkin
    "Hold the check-in as plain lines, one answer a line. /back, /skip and /later do what they say. At the end of input it stops, and keeps the answers.":
        "チェックインを一問一行の形式で行います。/back で戻り、/skip でスキップし、/later で後に延ばします。入力が終わったら、そこまでの答えを残して止まります。",
    # completion
    "Print the completion script for a shell.":
        "シェルの補完スクリプトを出力します。",
    # config
    "Show the settings, show one KEY, or set it: config schedule.holidays JP.":
        "設定を表示・変更します。KEY だけならその値を表示し、VALUE も付ければ変更します。例: config schedule.holidays JP",
    "Open the settings file in $EDITOR.":
        "設定ファイルを $EDITOR で開きます。",
    "Print where the settings file is.":
        "設定ファイルの場所を表示します。",
    # cowork
    "Hand work to a second agent, and hear back.":
        "別のエージェントに作業を依頼し、結果を受け取ります。",
    "Mark a request as cancelled.":
        "依頼を取り消します。",
    "Told to whoever is waiting.":
        "待っている相手に伝える理由。",
    "Put an ended request away in ops/archive/. With no id, all of them.":
        "終わった依頼を ops/archive/ に移します。ID を省くと、すべてが対象です。",
    "Mark a request as completed.":
        "依頼を完了にします。",
    "The result. Default: the file that the request asked for.":
        "結果のファイル。省くと、依頼で指定されたファイルです。",
    "Who did the work.":
        "作業した人やエージェントの名前。",
    "This project's open requests, and results that have not been dismissed.":
        "このプロジェクトの未完了の依頼と、まだ手元にある結果を一覧します。",
    "Also the dismissed ones.":
        "アーカイブしたものも含めます。",
    "For scripts.":
        "スクリプト向けに JSON で出力します。",
    "Write a request; print its path and the line to paste. With no TEXT, read standard input.":
        "依頼を書き、そのパスと貼り付け用の一行を表示します。TEXT を省くと標準入力から読みます。",
    "A file for the worker to read.":
        "依頼先に読んでもらうファイル。",
    "Ask for a review from four viewpoints.":
        "4つの観点からのレビューを依頼します。",
    "Then wait (60).":
        "続けて結果を待ちます (既定は60分)。",
    "Have a fresh agent, which can only read, work on a request. Answers as `wait` does.":
        "読み取り専用のエージェントを新しく起動して、依頼を任せます。出力は `wait` と同じです。",
    "Another worker than Claude Code.":
        "Claude Code 以外のエージェントに任せます。",
    "Give up after this long (60).":
        "この時間を過ぎたら打ち切ります (既定は60分)。",
    "Print a request, and its result if it has one.":
        "依頼を表示します。結果があれば、それも表示します。",
    "Mark a request as in progress.":
        "依頼を作業中にします。",
    "Wait for one request: COMPLETED (status 0), CANCELLED (3) or TIMEOUT (124).":
        "依頼が終わるのを待ちます。結果は COMPLETED (終了コード 0)、CANCELLED (3)、TIMEOUT (124) のどれかです。",
    # demo
    "Try the app on a made-up week in a temporary folder. Nothing of yours is read or written.":
        "架空の一週間のデータでアプリを試します。一時フォルダだけを使い、あなたのファイルは読み書きしません。",
    "Instead of your own.":
        "普段とは別の言語で試します。",
    # doctor
    "Check the set-up: it sends a test notice, runs the hook, and asks the chosen model one tiny question.":
        "設定を点検します。テスト通知を送り、フックを実行し、選んだモデルにごく短い質問をひとつ送ります。",
    # done
    "Close the next action as done, with TEXT as the account.":
        "次のアクションを完了にします。TEXT は結果として記録します。",
    # install
    "Add our hooks and skills to the user settings of the coding agents on this machine.":
        "フックとスキルを各エージェントに追加します。追加先は、このマシンにあるコーディングエージェントのユーザー設定です。",
    "Do not ask. This also replaces a hand-made ledger hook.":
        "確認せずに進めます。自作の台帳フックがあれば、それも置き換えます。",
    "Only show the change.":
        "変更内容を表示するだけにします。",
    "Only this agent.":
        "このエージェントだけを対象にします。",
    # jump
    "Move tmux to the session that has waited longest; again for the next.":
        "いちばん長く待っているセッションへ tmux で移動します。繰り返すと、その次へ移ります。",
    # later
    "Put the check-in off for LENGTH, such as 10m or 2h; 30 minutes by default.":
        "チェックインを後に延ばします。LENGTH は 10m や 2h のように指定し、省くと30分です。",
    # ledger
    "Show a day's edits by file.":
        "一日の編集をファイルごとに表示します。",
    "DAY is a UTC day: read exactly one ledger file.":
        "DAY を UTC の日付とみなし、台帳ファイルをひとつだけ読みます。",
    "Rank by edit count, with worktree copies merged.":
        "編集回数の多い順に並べます。ワークツリー間の同じファイルはまとめます。",
    "Only from T on: 13:00, mon, 2026-08-10 09:00, or a length such as 2h.":
        "T 以降に絞ります。例: 13:00、月曜、2026-08-10 09:00、または 2h のような長さ。",
    "Only this project; `.` is the current one.":
        "このプロジェクトに絞ります。`.` は今いるプロジェクトです。",
    "Only this agent: main, or a subagent's id.":
        "このエージェントに絞ります。main か、サブエージェントの ID を指定します。",
    "Only this session.":
        "このセッションに絞ります。",
    "Print JSON.":
        "JSON で出力します。",
    # logs
    "List, read and save this project's agent logs.":
        "このプロジェクトのエージェントのログを一覧・表示・保存します。",
    "Print this project's log folder.":
        "このプロジェクトのログのフォルダを表示します。",
    "The N newest logs (10), or those named PREFIX after their stamp. This is the default.":
        "新しいログを N 件 (既定は10件) 一覧します。PREFIX を付けると、日時に続く名前がそれで始まるものに絞ります。コマンドを省いたときの動作です。",
    "Print a log. NAME is its name, its path, or a prefix.":
        "ログを表示します。NAME には名前、パス、名前の先頭部分のどれかを指定します。",
    "Save TEXT, or standard input, and print the path. PATTERN may hold {logdir}, {timestamp}, {date}, {time} and {datetime}.":
        "TEXT か標準入力をログとして保存し、そのパスを表示します。PATTERN には {logdir}、{timestamp}、{date}、{time}、{datetime} が使えます。",
    # mcp
    "Serve this project's memos, logs, search and requests to an agent, over MCP on standard input and output.":
        "このプロジェクトのメモ、ログ、検索、依頼を、標準入出力の MCP でエージェントに提供します。",
    "How long the agent allows one tool call (60).":
        "エージェントがツールの呼び出し1回を待てる秒数 (60)。",
    # memo
    "Add a memo for the next check-in. With no TEXT, read standard input or ask.":
        "次のチェックインに向けてメモを残します。TEXT を省くと、標準入力から読むか、その場で尋ねます。",
    "Raise it on that day: thu, tomorrow, 2026-08-13.":
        "その日に取り上げます。例: 木曜、明日、2026-08-13。",
    # next
    "Print the next action, or set it to TEXT. An unfinished one goes to the history and the candidates.":
        "次のアクションを表示、または TEXT に変更します。終わっていないものは、履歴と候補に残します。",
    "Reword it in place, with no history entry.":
        "履歴に残さず、文面だけを直します。",
    # personas
    "List the personas. A * marks the one in use.":
        "ペルソナを一覧します。使用中のものには * が付きます。",
    # plan
    "Show this project's plan beside the evidence. `plan [FILE] [--json]` is short for `plan show`.":
        "このプロジェクトの計画を、実際の作業記録と並べて表示します。`plan [FILE] [--json]` は `plan show` の省略形です。",
    "Verify, then tick item N.":
        "検証してから、項目 N にチェックを付けます。",
    "Stop the verify command after this many minutes.":
        "この分数を過ぎたら検証コマンドを止めます。",
    "Tick without running the verify command.":
        "検証コマンドを実行せずにチェックを付けます。",
    "Write a minimal PLAN.md, and offer three lines for CLAUDE.md or AGENTS.md.":
        "最小限の PLAN.md を作ります。CLAUDE.md か AGENTS.md に足す3行も提案します。",
    "The command that checks the work.":
        "作業を検証するコマンド。",
    "A step for the checklist. Repeat it for more.":
        "チェックリストの項目。繰り返して指定できます。",
    "Add the three lines for agents without asking.":
        "エージェント向けの3行を、確認せずに追加します。",
    "Add a dated progress line: TEXT, or what the sessions since the last line did.":
        "計画に日付入りの進捗を一行足します。TEXT を省くと、前回以降のセッションの内容を書きます。",
    "Show purpose, progress, the next item, the last verify result and what looks stale.":
        "目的、進み具合、次の項目、最後の検証結果、古くなっていそうな箇所を表示します。",
    "Also list every other plan, and every item with its number.":
        "ほかの計画と、すべての項目 (番号付き) も一覧します。",
    "Make FILE the project's main plan.":
        "FILE をこのプロジェクトのメインの計画にします。",
    "Choose the main plan by evidence again.":
        "指定を解除し、作業記録からメインの計画を選ぶようにします。",
    "Run the plan's verify command, and record the result with the commit.":
        "計画の検証コマンドを実行し、結果をコミットとともに記録します。",
    # review
    "Print a report in Markdown on today, or on DATE.":
        "今日、または DATE の振り返りを Markdown で出力します。",
    "That local day. This is the default.":
        "その日一日分 (現地時間)。省いたときの動作です。",
    "The week around that day, Monday to Sunday.":
        "その日を含む、月曜から日曜までの一週間分。",
    "Done, Next and Blocked, for a team. It holds no memo, note or prompt.":
        "チーム向けに、やったこと・次にやること・困っていることをまとめます。メモ、会話上の注意、プロンプトは含めません。",
    # search
    "Print each line of the chart, plans, results, logs, sessions and commits that holds all the WORDS.":
        "WORDS をすべて含む行を検索します。対象はカルテ、計画、依頼の結果、ログ、セッション、コミットです。",
    "Print a list of hits as JSON.":
        "見つかった行を JSON の配列で出力します。",
    # sessions
    "List, read, resume and forget the sessions of your coding agents.":
        "エージェントのセッションを一覧・表示・再開・削除します。",
    "Remove all that we hold of a session, for good. The ledger and the agent's own history stay.":
        "セッションについて保存した内容を完全に削除します。台帳と、エージェント自身の履歴は残ります。",
    "The last seven days: those that need you first, then the newest. This is the default.":
        "直近7日のセッションを一覧します。返事待ちのものが先で、あとは新しい順です。コマンドを省いたときの動作です。",
    "Only those that are running.":
        "実行中のものに絞ります。",
    "Reopen a session in its folder.":
        "セッションを元のフォルダで再開します。",
    "Hand it to this agent, with an account of it.":
        "これまでの記録を添えて、このエージェントに引き継ぎます。",
    "Print a session's prompts and replies. The start of its id is enough.":
        "セッションのプロンプトと返答を表示します。ID は先頭の数文字で足ります。",
    # skip
    "Skip the waiting check-in, or else the next one.":
        "返事待ちのチェックインを、なければ次回をスキップします。",
    "Bring the skipped check-in back.":
        "スキップを取り消します。",
    # status
    "Show the next action and the next check-in, on one line.":
        "次のアクションと次回のチェックインを一行で表示します。",
    "One JSON object.":
        "ひとつの JSON オブジェクトで出力します。",
    "Short, and escaped for tmux's status line.":
        "tmux のステータス行向けに、短くしてエスケープします。",
    # uninstall
    "Take our hooks and skills out of the coding agents' user settings.":
        "追加したフックとスキルを各エージェントから取り除きます。",
    "Do not ask.":
        "確認せずに進めます。",
}
