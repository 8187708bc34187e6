"""Writers that die or race. No acknowledged word may be lost, and the chart always reads."""

import multiprocessing
import os
import random
import re
import shutil
import subprocess
import time
from datetime import timedelta
from itertools import count

import pytest

from tests.support.charts import ENGLISH, Sitting, at, chart_of, make_root, text_of
from tests.support.home import ITAKO, itako, write
from tui.base import files
from tui.companion.checkin.commands import Talk
from tui.companion.checkin.drafts import drafts_of
from tui.companion.checkin.memos import add_memo

FORK = multiprocessing.get_context("fork")


def keep_saving(root, turn, told):
    """Finishes whatever the last one left, as a user would after a crash."""
    user = Sitting(root)
    for number in count():
        user.now = at("13:00") + timedelta(days=turn, minutes=number)
        add_memo(root, f"memo-{turn}-{number}.", user.now)
        os.write(told, f"memo-{turn}-{number}.\n".encode())
        user.do(Talk())
        while user.step:
            word = f"action-{turn}-{number}." if user.step == "next" else "1"
            user.answer(word)
            os.write(told, f"{word}\n".encode())


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("kills", [40, pytest.param(1000, marks=pytest.mark.soak)])
def test_kill_9_during_saves_never_damages_the_chart(home, kills):
    root, chance = make_root(), random.Random(1)
    Sitting(root).answer("1", "warm", "1")
    log = write(home / "acknowledged", "")
    told = os.open(log, os.O_WRONLY | os.O_APPEND)
    for turn in range(1, kills + 1):
        wanted = log.read_text().count("\n") + chance.randint(1, 5)
        writer = FORK.Process(target=keep_saving, args=(root, turn, told))
        writer.start()
        while log.read_text().count("\n") < wanted and writer.is_alive():
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.08))
        writer.kill()
        writer.join()
        assert writer.exitcode == -9
        assert chart_of(root).next_action
        assert text_of(root).endswith("- Keep evenings short\n")
    os.close(told)
    user = Sitting(root, f"{at('23:00') + timedelta(days=kills):%F %R}")
    while user.step:
        user.answer("last" if user.step == "next" else "1")
    word = r"(?:memo|action)-\d+-\d+\."
    said, kept = re.findall(word, log.read_text()), re.findall(word, text_of(root) + text_of(root, "chart-archive.md"))
    assert len(said) > kills
    assert set(said) <= set(kept)
    print(f"\n{kills} kills: {len(said)} texts acknowledged, 0 lost, {len(kept) - len(set(kept))} repeated")


def test_an_editor_and_the_app_saving_at_once_keep_each_others_lines(monkeypatch):
    root = make_root()
    user, sync, saves = Sitting(root), os.fsync, iter(["first", "second"])

    def editor_saves_meanwhile(descriptor):
        if (root / ".chart.md.itako-tmp").exists() and (line := next(saves, None)):
            write(root / "buffer", text_of(root) + f"- {line}\n").replace(root / "chart.md")
        sync(descriptor)

    monkeypatch.setattr(files.os, "fsync", editor_saves_meanwhile)
    user.answer("1", "Ship it", "1")
    assert text_of(root).endswith("short\n- first\n- second\n")
    assert chart_of(root).next_action.body == "Ship it"
    assert text_of(root, "chart-archive.md").count("Meeting at three") == 1


@pytest.mark.parametrize(
    ("fault", "cause"), [("cat /dev/zero > disk/filler", "the disk is full"), ("mount -o remount,ro disk", "read-only")]
)
def test_a_full_or_read_only_disk_is_named_and_the_text_waits(home, fault, cause):
    def inside(script):
        mounted = f"mkdir -p disk && mount -t tmpfs -o size=64k none disk || exit; {script}"
        return subprocess.run(["unshare", "-rm", "sh", "-c", mounted], capture_output=True, text=True)

    if not shutil.which("unshare") or inside("true").returncode:
        pytest.skip("a small private file system cannot be mounted here")
    make_root()
    memo = f"echo keep me | {ITAKO} --root disk memo"
    done = inside(f"cp notes/chart.md disk; {fault}; {memo}; cat disk/chart.md disk/.*tmp")
    assert re.search(f"disk/chart.md: .*{cause}", done.stderr)
    assert (done.stdout, drafts_of(home / "disk").read().memo) == (ENGLISH, "keep me")


def test_a_read_only_chart_is_named_and_untouched():
    root = make_root()
    (root / "chart.md").chmod(0o444)
    assert "~/notes/chart.md: permission denied" in itako("--root", root, "memo", "x", status=1).stderr
    assert text_of(root) == ENGLISH


def test_a_chart_past_the_limit_is_refused_unread():
    root = make_root()
    os.truncate(root / "chart.md", 20 * 1024**3)
    assert "limit of 50 MB" in itako("--root", root, "status", status=1).stderr
