import random
from itertools import islice
from pathlib import Path

import pytest

from tests.support.charts import parsed
from tui.insight.recall import Memory

PAIRS = [line.split("\t") for line in Path(__file__).with_name("paraphrases.tsv").read_text("utf-8").splitlines()[1:]]
VERBS = ["Fix", "Write", "Review", "Check", "Run", "Measure", "Clean up", "Deploy", "Plan"]
THINGS = "tests build cache database server docs page job index release config training requests invoices app".split()  # noqa: SIM905
ENDS = ["done: nothing unusual", "partly: half of it is left", "stuck: it fails on CI", "done: a little slow", "other"]
NOUNS = "実験 テスト 図 論文 データ 資料 サーバー 設定 会議 検索 ジョブ 画像 結果 モデル 発表 契約".split()  # noqa: SIM905
DOINGS = ["を直す", "を確認する", "を書く", "の準備をする", "を見直す", "を整理する"]
RESULTS = ["完了: 特に問題なし", "途中: 半分残っている", "停滞: エラーが出る", "完了: 思ったより時間がかかった", "別件"]


def a_year_with(wanted):
    """Ordinary days, in the same everyday words, with the wanted entries the oldest."""
    chance = random.Random(1)
    days = [
        f"{chance.choice(VERBS)} the {' '.join(chance.sample(THINGS, 2))} → {chance.choice(ENDS)}" for _ in range(700)
    ]
    days += [
        f"{'の'.join(chance.sample(NOUNS, 2))}{chance.choice(DOINGS)} → {chance.choice(RESULTS)}" for _ in range(700)
    ]
    entries = (f"- 2026-01-01 09:00 reviewed:\n  {each}\n".replace(" → ", "\n  → ") for each in (*days, *wanted))
    return Memory([parsed("### History\n" + "".join(entries))])


def test_nine_in_ten_paraphrases_find_their_old_entry_among_the_first_eight():
    memory = a_year_with(old for old, _ in PAIRS)

    def found(typed):
        return [each.entry.body for each in islice(memory.bearing_on(typed, "Plan the week"), 8)]

    missed = [typed for old, typed in PAIRS if old.replace(" → ", "\n→ ") not in found(typed)]
    assert len(PAIRS) >= 40 and len(missed) <= len(PAIRS) // 10, missed


@pytest.mark.parametrize("typed", ["fixed the tests, all good", "テストを確認しました", "lunch"])
def test_everyday_words_are_no_strong_match(typed):
    assert not any(each.is_strong for each in a_year_with([]).bearing_on(typed))


def test_candidates_are_never_recalled_and_an_entry_in_both_files_is_recalled_once():
    chart = parsed("### Candidates\n- Rotate the keys\n### Findings\n- 2026-01-01 noted: the keys rotate in May\n")
    assert [each.part for each in Memory([chart, chart]).bearing_on("rotating keys")] == ["findings"]
