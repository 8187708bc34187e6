"""The built wheel, installed away from the checkout, in real tmux."""

import json
import subprocess

import pytest

from tests.support.charts import make_root, text_of
from tests.support.home import CHECKOUT, configure, eventually, repository, write
from tests.support.installing import build_wheel, install_wheel
from tests.support.running import Running

BY_HAND = """\
---
tags: [仕事]
---
# カルテ

## 伝言メモ
* 2026/8/10 11時記入： 15時から会議

## 次のアクション
* ２０２６年８月１０日（月） ９時記録：
\u3000認証のテストを書く

## これまでのアクション
（なし）

## 読みたい本
* そのまま残る行
"""
SAVED = """\
---
tags: [仕事]
---
# カルテ

## 伝言メモ

## 次のアクション
- 2026-08-10(月) 13時記録:
  期限切れの扱いを直す

## これまでのアクション
- 2026-08-10(月) 9時記録 → 2026-08-10(月) 13時時点:
  認証のテストを書く
  → 完了

## 読みたい本
* そのまま残る行
"""


@pytest.fixture
def python(tmp_path):
    return install_wheel(build_wheel(CHECKOUT, tmp_path), tmp_path / "an environment")


def test_a_day_with_the_companion(home, python, tmux):
    root, project = make_root(BY_HAND), repository(home / "api")
    configure("[notify]\ndesktop = false")
    app = Running(tmux, root, "12:59:55", python=python)
    tmux.shows("次回は 13:00")
    tmux.run("new-window", "sleep 600")
    assert tmux.ask("window_bell_flag") == "0"
    app.move_to("12:59:55")

    tmux.shows("1 終わった", 60)
    assert "8月10日(月)" in tmux.screen()
    assert "15時から会議" in tmux.screen()
    eventually(lambda: tmux.ask("window_bell_flag") == "1")
    assert tmux.ask("window_active") == "0"
    for answer in ("1", "期限切れの扱いを直す", "1"):
        tmux.answer(answer)
    tmux.shows("次回は 16:00")
    assert text_of(root) == SAVED

    tmux.press("C-n")
    tmux.answer("木曜は外出")
    tmux.shows("未読メモ 1 件")
    assert text_of(root) == SAVED.replace("メモ\n", "メモ\n- 2026-08-10(月) 13時記入:\n  木曜は外出\n")

    tmux.press("C-s")
    tmux.shows("次回は 20:00")
    app.move_to("16:00:01")
    tmux.shows("8/10(月) 16:00", 60)
    assert "終わった" not in tmux.screen()

    app.move_to("08-11 14:10")
    tmux.shows("1 終わった", 60)
    assert "チェックイン中" in tmux.screen()
    tmux.press("C-s")
    tmux.shows("次回は 16:00")

    edit = {"ts": "2026-08-11T05:00:00Z", "session": "s", "agent": "main", "tool": "Edit"}
    write(home / ".claude/ledger/2026-08-11.jsonl", json.dumps(edit | {"file": f"{project}/client.ts"}) + "\n")
    tmux.shows("client.ts")
    subprocess.run([python.with_name("itako-tui"), "cowork", "new", "設計を見て"], cwd=project, check=True)
    tmux.shows("設計を見て")
