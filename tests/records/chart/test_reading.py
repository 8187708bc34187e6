import re
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.charts import ENGLISH, JAPANESE, at, bodies, chart_of, make_root, parsed
from tui.base.problem import Problem
from tui.records.chart.layout import TITLES
from tui.records.chart.store import history_before


def meaning(chart):
    stamped = [(entry.stamp and entry.stamp.at, entry.body) for entry in (*chart.memos, chart.next_action)]
    return stamped, chart.background, bodies(chart, "candidates"), list(chart.history()), bodies(chart, "notes")


def test_a_clean_chart_reads_whole():
    chart = parsed(JAPANESE)
    assert meaning(chart) == (
        [(datetime(2026, 8, 10, 11), "15時から会議"), (datetime(2026, 8, 10, 9), "認証のテストを書く")],
        "10月に新しい認証を公開する。",
        ["手順書を直す"],
        [("仕様を読む", "done", "期限切れの扱いが抜けている", datetime(2026, 8, 9, 20), datetime(2026, 8, 10, 9), ())],
        ["夜は短めに"],
    )
    assert (chart.language, parsed(ENGLISH).language) == ("ja", "en")


def reordered(text):
    title, *sections = text.split("\n### ")
    return "\n### ".join([title, *reversed(sections)])


HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no last newline": str.rstrip,
    "no title": lambda text: text.removeprefix("# chart\n\n"),
    "first-level headings": lambda text: text.replace("### ", "# "),
    "closed headings": lambda text: re.sub(r"(?m)^(### .*)", r"\1 ###", text),
    "headings with an emoji and a colon": lambda text: re.sub(r"(?m)^### (.*)", r"## 📌 \1:", text),
    "upper-case headings": lambda text: re.sub(r"(?m)^### .*", lambda match: match[0].upper(), text),
    "underlined headings": lambda text: re.sub(r"(?m)^### (.*)", r"\1\n----", text),
    "another order": reordered,
    "bold headings": lambda text: re.sub(r"(?m)^### (.*)", r"**\1**", text),
    "tagged headings": lambda text: re.sub(r"(?m)^(### .*)", r"\1 #itako ^a1b2", text),
    "linked headings": lambda text: re.sub(r"(?m)^### (.*)", r"### [[Elsewhere|\1]]", text),
    "comments": lambda text: re.sub(r"(?m)^(### .*)", r"\1\n%%\n\1\n- no\n%%\n<!-- - no -->", text),
    "task boxes": lambda text: text.replace("\n- ", "\n- [ ] "),
    "no-break spaces": lambda text: text.replace("\n- ", "\n-\xa0").replace("\n  ", "\n\xa0\xa0"),
    "linked dates": lambda text: re.sub(r"(2026-08-\d\d)", r"[[daily/\1]]", text),
    "month names": lambda text: re.sub(r"2026-08-0?(\d+)", r"Aug \1, 2026", text),
    "days first": lambda text: re.sub(r"2026-08-0?(\d+)\(\w+\)", r"Monday, \1th August 2026", text),
    "bold stamps": lambda text: re.sub(r"(?m)^- (2026.*)", r"- **\1**", text),
    "tabs": lambda text: text.replace("\n  ", "\n\t"),
    "four spaces": lambda text: text.replace("\n  ", "\n    "),
    "full-width indents": lambda text: text.replace("\n  ", "\n\u3000"),
    "no indents": lambda text: text.replace("\n  ", "\n"),
    "star bullets": lambda text: text.replace("\n- ", "\n* "),
    "no bullets": lambda text: text.replace("\n- ", "\n"),
    "blank lines": lambda text: re.sub(r"(?m)^(###.*|- .*:)$", r"\1\n", text),
    "spaces at line ends": lambda text: re.sub(r"(?m)(?<=.)$", "  ", text),
    "front matter": lambda text: "---\ntags: [daily]\n# Memos\n---\n" + text,
    "an unknown section": lambda text: text.replace("\n### ", "\n### Links\n- a link\n\n### "),
    "a fenced heading": lambda text: "```\n### Next action\n### 次のアクション\n- no\n```\n" + text,
    "slashes": lambda text: re.sub(r"2026-08-0?", "2026/8/", text),
    "kanji dates": lambda text: re.sub(r"2026-08-0?(\d+)", r"2026年8月\1日", text),
    "no weekday": lambda text: re.sub(r"\(\w+\)", "", text),
    "a wrong weekday": lambda text: text.replace("(月)", "(金)").replace("(Mon)", "(Fri)"),
    "minutes": lambda text: re.sub(r"時(?=記|時)", "時00分", text),
    "ascii arrows": lambda text: text.replace("→", "->"),
    "a body on the stamp's line": lambda text: text.replace(":\n  ", ": "),
    "full-width stamps": lambda text: re.sub(
        r"(?m)(?<=^- )2026.*", lambda m: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in m[0]), text
    ),
}


@pytest.mark.parametrize("clean", [JAPANESE, ENGLISH], ids=["ja", "en"])
@pytest.mark.parametrize("habit", HABITS)
def test_a_chart_as_people_type_it_means_the_same(clean, habit):
    assert meaning(chart_of(make_root(HABITS[habit](clean)))) == meaning(parsed(clean))


@pytest.mark.parametrize(
    "placeholder", ["(なし)", "（必要なら）", "- (none)", "[TBD]", "(write the big dates here)", ""]
)
def test_a_placeholder_is_empty(placeholder):
    chart = parsed("".join(f"### {title.en}\n{placeholder}\n\n" for title in TITLES.values()))
    assert [bodies(chart, part) for part in TITLES] == [[]] * len(TITLES)
    assert (chart.next_action, chart.background) == (None, "")


def test_an_entry_needs_no_stamp_and_a_date_in_a_sentence_is_none():
    chart = parsed("## Next action\nCall the bank\n## Memos\n- 2026/9/30 までに提出\n")
    assert (chart.next_action, chart.memos) == (("", "Call the bank", ()), (("", "2026/9/30 までに提出", ()),))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ENGLISH + "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n", r"chart.md:24: a sync conflict marker"),
        (ENGLISH + "## memos\n", r'chart.md:24: a second "memos" section'),
        (ENGLISH + "## 伝言メモ\n", r"a second"),
        (JAPANESE.encode("shift_jis"), r"chart.md: .*not UTF-8"),
        (ENGLISH.encode("utf-16-le"), r"not UTF-8"),
        (ENGLISH.replace("\n", "\r"), r"CR alone"),
    ],
)
def test_an_ambiguous_chart_names_the_cause(text, cause):
    with pytest.raises(Problem, match=cause):
        chart_of(make_root(text))


@pytest.mark.parametrize(
    ("line", "start", "end"),
    [
        ("2026-08-13(木) 〜 2026-08-16(日)", "08-13 00:00", "08-17 00:00"),
        ("２０２６／８／１３～８／１６ 帰省", "08-13 00:00", "08-17 00:00"),
        ("2026年8月13日", "08-13 00:00", "08-14 00:00"),
        ("2026-08-13 15:00 - 18:00", "08-13 15:00", "08-13 18:00"),
        ("from 2026-08-13 to 2026-08-14 09:30 (trip)", "08-13 00:00", "08-14 09:30"),
    ],
)
def test_an_absence_reads_in_any_spelling(line, start, end):
    [absence] = parsed(f"### Away\n- {line}\n").absences.values()
    assert [f"{edge:%m-%d %H:%M}" for edge in (absence.start, absence.end)] == [start, end]


PIECES = [*JAPANESE.splitlines(), *ENGLISH.splitlines(), "```", "---", "-", "### Away", "9999-99-99 25時:", "(", "\r"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25).map("\n".join))
def test_any_text_reads_or_names_its_cause(text):
    try:
        chart = parsed(text)
    except Problem as problem:
        assert str(problem).startswith("chart.md")
        return
    list(chart.history()), chart.absences, chart.next_action
    spans = sorted((placed.start, placed.end) for part in TITLES for placed in chart.placed(part))
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)


@pytest.mark.parametrize("habit", HABITS)
def test_old_history_is_found_however_it_is_typed(habit):
    chart = chart_of(make_root(HABITS[habit](JAPANESE)))
    assert [len(history_before(chart, at(moment))) for moment in ("08:00", "11:00")] == [0, 1]
