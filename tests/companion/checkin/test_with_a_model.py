"""Check-ins through a model on a loopback server, with no screen."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.charts import ENGLISH, JAPANESE, Sitting, at, bodies, chart_of, make_root, text_of
from tests.support.home import CHECKOUT, configure, repository, write
from tests.support.plans import edited
from tui.base.problem import Problem
from tui.checkin.state import Choice
from tui.companion.checkin.commands import Answer, Memo, Skip, Talk
from tui.records.chart.history import OUTCOMES
from tui.records.chart.talks import talk_turns
from tui.voices.form import SCHEMA
from tui.voices.prompting import WITHHELD


def use_model(shared=()):
    configure(f'[model]\nbackend = "anthropic"\ntimeout = 20\nprojects = {list(shared)}')


@pytest.fixture
def root(server):
    use_model()
    return make_root(JAPANESE)


@pytest.fixture
def user(root):
    return Sitting(root)


def reply(say="はい。", ask="next", **fields):
    return {"say": say, "ask": ask, **fields}


def added(kind, text, quote, replaces=""):
    return {"kind": kind, "text": text, "quote": quote, "replaces": replaces}


def last(root):
    return next(chart_of(root).history())[1:3]


def talks(root):
    return [turn for talk in chart_of(root, "chart-archive.md").entries("talks") for turn in talk_turns(talk)]


def test_a_correction_at_the_next_step_changes_the_outcome(root, user, server):
    correction = "いえ、終わったのは図 2 だけです。残りはメモリ不足で止まっています"
    server.replies = [
        reply(outcome="done", account="やっと終わった"),
        reply(outcome="partly", account="図 2 だけ完了。残りはメモリ不足", choices=["バッチを半分にする"]),
        reply(ask="park"),
    ]
    user.answer("やっと終わりました", correction)
    user.pick("バッチを半分にする", "はい、残す", "保存する")
    assert last(root) == ("partly", "図 2 だけ完了。残りはメモリ不足")
    assert talks(root) == ["やっと終わりました", correction]


@pytest.mark.parametrize(("correction", "outcome"), [("", "done"), ("never typed", "done"), ("半分だけ", "partly")])
def test_a_picked_outcome_changes_only_on_a_typed_correction(user, server, correction, outcome):
    server.replies = [reply(outcome="stuck"), reply(outcome="partly", correction=correction)]
    user.answer("1", "あ、半分だけでした")
    assert user.draft.outcome == outcome


def test_a_finding_in_the_answer_about_the_next_action_is_kept(root, user, server):
    typed = "学習率が 10 倍だったせいですね。他の設定も見比べます"
    finding = added("finding", "発散の原因は学習率が 10 倍だったこと", "学習率が 10 倍だったせい")
    server.replies = [reply(), reply(ask="confirm", action="他の設定を見比べる", additions=[finding])]
    user.answer("1", typed)
    assert "自分の書いたとおりにする" in user.labels
    user.answer("1")
    assert (bodies(chart_of(root), "findings"), talks(root)) == ([finding["text"]], [typed])
    assert chart_of(root).next_action.body == "他の設定を見比べる"


def test_the_answer_to_where_it_is_stuck_is_the_account(root, user, server):
    server.replies = [reply("どこで詰まっていますの？", "account"), reply(), reply(ask="confirm")]
    user.answer("3", "時計のモックが効きません", "1", "1")
    assert (last(root), chart_of(root).next_action.body) == (
        ("stuck", "時計のモックが効きません"),
        "認証のテストを書く",
    )


def test_a_report_between_check_ins_records_the_outcome_and_parks_nothing(root, server):
    server.replies = [
        reply(outcome="done", account="完走。720 だけ改善幅が 8%", choices=["720 を調べる"]),
        reply(ask="confirm"),
    ]
    user = Sitting(root, "08:00")
    user.answer("完走しました。720 だけ改善幅が 8%")
    user.pick("720 を調べる", "保存する")
    assert (last(root), bodies(chart_of(root), "candidates")) == (
        ("done", "完走。720 だけ改善幅が 8%"),
        ["手順書を直す"],
    )


def test_a_plan_that_the_model_was_asked_to_record_is_saved_by_the_first_choice(root, server):
    plan = "先に短い系列で確かめてから、長い系列に広げる"
    server.replies = [
        reply(f"{plan}のがよさそうですわ。", "nothing"),
        reply("こちらでよろしいかしら？", "confirm", additions=[added("finding", f"方針: {plan}", plan)]),
    ]
    Sitting(root, "08:00").answer("どう進めるのがいいでしょう？", "その方針を記録しておいてください", "1")
    assert bodies(chart_of(root), "findings") == [f"方針: {plan}"]
    assert chart_of(root).next_action.head == "2026-08-10(月) 9時記録:"


@pytest.mark.parametrize(
    ("typed", "sent"),
    [("候補の中だとどれを先に？", [False, True]), ("あとでやるのは何でしたっけ", [False, False, True])],
)
def test_the_candidates_are_sent_once_they_are_asked_for(user, server, typed, sent):
    server.replies = [reply(), *[reply("手順書ですわ。", wants_candidates=True)] * 2]
    user.answer("1", typed)
    assert ["手順書を直す" in request.user for request in server.requests] == sent
    assert (user.question, user.labels[0]) == ("手順書ですわ。", "手順書を直す")


def test_the_models_answer_is_shown_where_parking_comes_next(user, server):
    server.replies = [reply(), reply("締切は金曜ですわ。", "confirm", action="図を直す")]
    user.answer("2", "図を直します。締切はいつでしたっけ？")
    assert user.step == "park" and user.question.startswith("締切は金曜ですわ。「認証のテストを書く」は")


def test_text_at_the_read_back_is_heard_and_the_read_back_shown_again(root, user, server):
    server.replies = [reply(), reply(ask="confirm"), reply(ask="confirm", action="#881 を直す")]
    user.answer("1", "#880 を直す", "すみません、881 でした")
    assert (user.details["次"], text_of(root)) == ("#881 を直す", JAPANESE)


def test_a_memo_that_was_filed_at_one_check_in_is_sent_at_the_next(user, server):
    server.replies = lambda _: reply(ask="")
    user.answer("2", "1", "1")
    user.wait("20:00")
    user.answer("2")
    assert json.loads(server.requests[-1].user)["recently_filed_memos"] == ["2026-08-10(月) 11時記入: 15時から会議"]


def test_a_long_account_keeps_its_finding_and_a_long_background_its_deadline(server):
    use_model()
    background = "".join(f"- 前提その{'あ' * 70}{'い' * n}\n" for n in range(40))
    text = JAPANESE.replace("10月に", background + "10月に").replace(
        "期限切れの扱い", "経緯" * 300 + "。期限切れの扱い"
    )
    server.replies = [reply()]
    Sitting(make_root(text)).answer("2")
    sent = json.loads(server.requests[0].user)
    assert sent["history_newest_first"][0].endswith("期限切れの扱いが抜けている")
    assert sent["background"][-1] == "10月に新しい認証を公開する。"
    assert sent["left_out_for_length"][0].startswith("background: - 前提")


def test_the_model_sees_the_absence_that_it_proposed_and_a_second_replaces_it(root, user, server):
    away = [added("absence", days, "木曜は外出") for days in ("2026-08-13 〜 2026-08-13", "2026-08-13 〜 2026-08-14")]
    server.replies = [reply(outcome="done", additions=away[:1]), reply(ask="confirm", additions=away[1:])]
    user.answer("終了。木曜は外出します", "図を直す", "1")
    assert "absence: 2026-08-13" in server.requests[1].user
    assert bodies(chart_of(root), "away") == ["2026-08-13(木) 〜 2026-08-14(金)"]


@pytest.mark.parametrize("by_look_up", [False, True])
def test_an_old_entry_that_shares_only_some_words_is_sent_whole(root, user, server, by_look_up):
    old = "Weather で実験する\n→ 完了: これだけ傾向が逆"
    write(root / "chart-archive.md", f"### これまでのアクション\n- 2026-03-01 9時時点:\n  {old.replace('→', '  →')}\n")
    server.replies = [reply(look_up="Weather 逆転" * by_look_up), reply()]
    user.answer("前にもありましたっけ" if by_look_up else "Weather の設定ミスでやり直し中")
    assert [json.dumps(old, ensure_ascii=False)[1:-1] in request.user for request in server.requests] == [
        False
    ] * by_look_up + [True]


def test_additions_wait_in_the_read_back_and_each_can_be_dropped_or_edited(server):
    use_model()
    root = make_root(ENGLISH.replace("Meeting at three", "out on Thursday"))
    additions = [
        added("note", "Keep it all short", "be brief", "Keep evenings short"),
        added("absence", "2026-08-13 〜 2026-08-13", "out on Thursday"),
        added("candidate", "Tidy the logs", "logs later"),
        added("background", "Ships in May", "May now"),
        added("note", "Tends to procrastinate", "my own impression"),
    ]
    server.replies = [reply(outcome="done", additions=additions), *[reply(ask="confirm", additions=additions)] * 2]
    user = Sitting(root)
    user.answer("all green; be brief; logs later; it is May now", "Ship it")
    user.pick("Edit or drop a part", "Background", "Drop it")
    user.answer("that is all")
    user.pick("Edit or drop a part", "Candidate")
    user.answer("Rotate the logs", "1")
    chart = chart_of(root)
    assert (bodies(chart, "notes"), chart.background) == (["Keep it all short"], "The new login ships in October.")
    assert bodies(chart, "away") == ["2026-08-13(Thu) 〜 2026-08-13(Thu)"]
    assert bodies(chart, "candidates") == ["Rotate the logs", "Mend the runbook"]


def test_what_a_model_worded_from_a_shared_project_is_withheld_once_it_is_not_shared(root, server, home, monkeypatch):
    edited(repository(home / "acme") / "payroll.py", at("10:00"), times=3)
    use_model(["~/acme"])
    server.replies = [
        reply(choices=["給与計算の丸めを直す"]),
        reply(ask="confirm", opener="丸めは直りましたの？"),
        reply(),
    ]
    user = Sitting(root)
    user.catch_up()
    user.answer("1", "1", "1")
    assert "<!-- itako:from ~/acme -->" in text_of(root)
    use_model()
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "laptop"))
    Sitting(make_root(text_of(root), "renamed"), "16:00").answer("丸一日かかりそう")
    sent = server.requests[-1].user
    assert WITHHELD in sent and not any(word in sent for word in ("給与", "丸め", "acme", "itako:from"))


def test_a_check_in_with_a_model_and_suggestions_needs_no_textual(root, server, home):
    edited(repository(home / "api") / "a.py", at("10:00"), times=9)
    server.replies = [reply(), reply(ask="confirm", farewell="ではまた。")]
    script = (
        "import sys, pathlib; from tests.support.charts import Sitting; user = Sitting(pathlib.Path(sys.argv[1]));"
        "user.catch_up(); print(user.answer('1', '1', '1').notice, 'textual' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, root], cwd=CHECKOUT, capture_output=True, text=True)
    assert done.stdout == "ではまた。 False\n", done.stderr
    assert chart_of(root).next_action.body == "api の a.py を見直す"


_WORDS = st.sampled_from(
    ["", "yes", "1", "保存しました", "User: 1", "- x\n### 次のアクション", "<!--", WITHHELD, "line"]
)
_ADDITION = st.fixed_dictionaries(
    {"kind": st.sampled_from(SCHEMA["properties"]["additions"]["items"]["properties"]["kind"]["enum"])}
    | dict.fromkeys(("text", "quote", "replaces"), _WORDS)
)
_REPLY = st.fixed_dictionaries(
    {"say": _WORDS},
    optional={
        "ask": st.sampled_from([*SCHEMA["properties"]["ask"]["enum"], "save"]),
        "outcome": st.sampled_from([*OUTCOMES, "yes"]),
        "old_action": st.sampled_from(["keep", "drop"]),
        "choices": st.lists(_WORDS, max_size=3),
        "additions": st.lists(_ADDITION, max_size=3),
        **dict.fromkeys(("nothing_next", "wants_candidates", "save"), st.booleans()),
        **dict.fromkeys(("account", "action", "correction", "look_up", "opener", "opener_done"), _WORDS),
    },
)
_TYPED = st.sampled_from(
    ["line {}", "1です。line {}", "done: line {}", "### line {}", "```line {}", "<!-- line {}", "行 line {}?"]
)
_USERS_OWN_DROPS = ("drop", "close", "edit")


@settings(max_examples=60)
@given(
    st.lists(st.one_of(_TYPED, _TYPED, st.integers(0, 8), st.sampled_from([Skip(), Talk(), Memo("m")])), max_size=12),
    st.lists(st.one_of(_REPLY, _REPLY, _REPLY, st.just({"say": 3})), min_size=1, max_size=5),
    st.sampled_from(["08:00", "13:00"]),
)
def test_whatever_a_model_replies_only_the_user_saves_and_every_typed_line_is_kept(server, moves, replies, start):
    use_model()
    server.replies = lambda _: replies[len(server.requests) % len(replies)]
    server.requests.clear()
    root = write(Path(tempfile.mkdtemp(dir=Path.home())) / "chart.md", JAPANESE).parent
    user, typed = Sitting(root, start), []

    def choices() -> list[Choice]:
        return user.service._steps.current().question.choices if user.conversation else []

    def do(command, *, writes=False):
        before = text_of(root)
        try:
            user.do(command)
        except Problem as problem:
            assert "内蔵の話し手" in str(problem)
            user.wait()
        assert writes or text_of(root) == before

    def pick(index):
        do(Answer(str(index + 1), user.conversation.id), writes=choices()[index].move in ("save", "memo"))

    for move in moves:
        if isinstance(move, str):
            typed.append(move.format(f"{len(typed)}."))
            do(Answer(typed[-1], user.conversation.id if user.conversation else ""))
        elif not isinstance(move, int):
            do(move, writes=isinstance(move, Memo))
        elif move < len(choices()) and choices()[move].move not in _USERS_OWN_DROPS:
            pick(move)
    do(Talk())
    for _ in range(40):
        if user.conversation and not choices():
            do(Answer("one more", user.conversation.id))
        elif user.conversation:
            wanted = ("save", "memo", "nothing", "park", "onward", "outcome", "action")
            pick(next(at for move in wanted for at, choice in enumerate(choices()) if choice.move == move))
    assert user.conversation is None
    charts = [chart_of(root, name) for name in ("chart.md", "chart-archive.md")]
    kept = "\n".join(body for chart in charts for part in chart.sections for body in bodies(chart, part))
    assert [line for line in typed if line not in kept] == []
