import asyncio
import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile

import pytest

from tests.support.home import write
from tui.base.settings import Notify, Settings
from tui.companion.notices import notify as notices
from tui.companion.notices.notify import findings, notify

TITLE, BODY = "-e $(touch pwned)", "'; 13時です \"<b>"


def recorder(home, name, monkeypatch):
    """A program on PATH that writes down how it was called."""
    code = f"import json, os, sys; json.dump([sys.argv[1:], dict(os.environ)], open({str(home / 'called')!r}, 'w'))"
    write(home / "bin" / name, f"#!{sys.executable}\n{code}\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
    return lambda: json.loads((home / "called").read_text())


def with_command(*command):
    return Settings(notify=Notify(desktop=False, command=command))


@pytest.fixture(autouse=True)
def plain_linux(monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr("platform.release", lambda: "6.1")


@pytest.fixture
def bus(monkeypatch):
    """A session bus of our own, which can start no service."""
    if not shutil.which("dbus-daemon") or sys.platform != "linux":
        pytest.skip("dbus-daemon is not installed")
    with tempfile.TemporaryDirectory() as folder:
        rules = '<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>'
        with open(f"{folder}/conf", "w") as conf:
            conf.write(f"<busconfig><listen>unix:path={folder}/bus</listen>{rules}</policy></busconfig>")
        command = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={folder}/conf"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
            yield
            daemon.terminate()


async def test_a_notice_reaches_the_desktop_and_leaves_no_connection_open(bus):
    from dbus_fast.aio import MessageBus
    from dbus_fast.service import ServiceInterface, method

    shown = []

    class Desktop(ServiceInterface):
        @method()
        def Notify(self, app: "s", old: "u", icon: "s", title: "s", body: "s", a: "as", h: "a{sv}", t: "i") -> "u":  # noqa: F722, F821
            shown.append((app, title, body))
            return len(shown)

        @method()
        def GetCapabilities(self) -> "as":  # noqa: F722
            return ["body"]

        @method()
        def GetServerInformation(self) -> "ssss":  # noqa: F821
            return ["test", "test", "1", "1.2"]

    service = await MessageBus().connect()
    service.export("/org/freedesktop/Notifications", Desktop("org.freedesktop.Notifications"))
    await service.request_name("org.freedesktop.Notifications")
    assert await notify(Settings(), TITLE, BODY) == []
    assert shown == [("itako-tui", TITLE, BODY)]
    assert [found.level for found in await asyncio.to_thread(findings, Settings())] == ["ok"]
    await asyncio.sleep(0.05)
    descriptors = len(os.listdir("/proc/self/fd"))
    for _ in range(10):
        await notify(Settings(), TITLE, BODY)
    await asyncio.sleep(0.05)
    assert len(os.listdir("/proc/self/fd")) <= descriptors
    service.disconnect()


def test_a_bus_with_no_notification_service_is_a_note_and_prints_nothing(bus, caplog):
    assert [found.level for found in findings(Settings())] == ["note"]
    assert caplog.text == ""


@pytest.mark.parametrize("address", ["unix:path={home}/gone", "not an address"])
def test_a_bus_left_over_from_an_earlier_login_is_a_note(home, monkeypatch, caplog, address):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address.format(home=home))
    assert [found.level for found in findings(Settings())] == ["note"]
    assert caplog.text == ""


async def test_having_no_desktop_is_not_a_problem():
    assert await notify(Settings(), TITLE, BODY) == []


async def test_on_wsl_the_texts_go_to_windows_outside_the_script(home, monkeypatch):
    called = recorder(home, "powershell.exe", monkeypatch)
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    assert await notify(Settings(), TITLE, BODY) == []
    arguments, variables = called()
    script = base64.b64decode(arguments[-1]).decode("utf-16-le")
    assert "$env:ITAKO_BODY" in script and "pwned" not in script
    assert (variables["ITAKO_BODY"], variables["WSLENV"]) == (BODY, "ITAKO_TITLE:ITAKO_BODY")


async def test_on_macos_the_texts_are_arguments_after_the_options(home, monkeypatch):
    called = recorder(home, "osascript", monkeypatch)
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    assert await notify(Settings(), TITLE, BODY) == []
    assert called()[0][-3:] == ["itako-tui", TITLE, BODY]


def test_on_macos_doctor_does_not_take_a_clean_exit_for_a_notice_shown(home, monkeypatch):
    recorder(home, "osascript", monkeypatch)
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    [found] = findings(Settings())
    assert found.level == "note"
    assert "Script Editor" in found.remedy


async def test_the_command_runs_as_given_with_no_shell(home, monkeypatch):
    called = recorder(home, "ping-me", monkeypatch)
    assert await notify(with_command("~/bin/ping-me", "$HOME; x"), TITLE, BODY) == []
    arguments, variables = called()
    assert (arguments, variables["ITAKO_TITLE"]) == (["$HOME; x"], TITLE)


@pytest.mark.parametrize(
    ("command", "cause"),
    [(["absent"], "no such file"), (["false"], "status 1"), (["sleep", "60"], "stopped after"), (["a\0"], "null")],
)
async def test_a_command_that_fails_or_hangs_is_one_line(monkeypatch, command, cause):
    monkeypatch.setattr(notices, "TIMEOUT", 0.2 if "sleep" in command else 30)
    [line] = await notify(with_command(*command), TITLE, BODY)
    assert cause in line and "[notify] command" in line
