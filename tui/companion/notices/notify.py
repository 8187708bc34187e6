"""Reaching the user outside the terminal: a desktop notice, and a command of their choice."""

import asyncio
import base64
import logging
import os
import platform
import shutil
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress

from tui.base import places
from tui.base.findings import Finding
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem, naming
from tui.base.settings import Settings
from tui.base.words import tr

TIMEOUT = 10.0

# The texts reach these as arguments or variables, and are never part of the script.
_APPLESCRIPT = ("on run argv", "display notification (item 3 of argv) with title (item 2 of argv)", "end run")
_TOAST = r"""
$ErrorActionPreference = 'Stop'
$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$xml = $toasts::GetTemplateContent('ToastText02')
$texts = $xml.GetElementsByTagName('text')
$texts.Item(0).InnerText = $env:ITAKO_TITLE
$texts.Item(1).InnerText = $env:ITAKO_BODY
$sender = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'
$toasts::CreateToastNotifier($sender).Show([Windows.UI.Notifications.ToastNotification]::new($xml))
"""
_POWERSHELL = "/mnt/c/Windows/System32/WindowsPowerShell/v1.0/powershell.exe"


async def notify(settings: Settings, title: str, body: str) -> list[str]:
    """Send by each way that is turned on, and return a line for each that failed. Having no desktop is no failure."""
    return [found.detail for found in await _send(settings, title, body) if found.level == "fault"]


def findings(settings: Settings) -> list[Finding]:
    """Send a test notice, and say how each way fared."""
    return asyncio.run(_send(settings, places.APP, tr("This is a test notice.", "通知のテストです。")))


async def _send(settings: Settings, title: str, body: str) -> list[Finding]:
    title, body = one_line(title), one_line(body)
    ways = [_desktop(settings, title, body)]
    if settings.notify.command:
        ways.append(_command(settings.notify.command, title, body))
    return await asyncio.gather(*ways)


async def _command(command: Sequence[str], title: str, body: str) -> Finding:
    subject = tr("notice command", "通知コマンド")
    try:
        await _run([os.path.expanduser(command[0]), *command[1:]], _texts(title, body))
    except Problem as problem:
        remedy = tr("check `command` under [notify]", "[notify] の `command` を確認してください")
        return Finding("fault", subject, f"[notify] command: {problem}", remedy)
    return Finding("ok", subject, tr(f"ran {command[0]}", f"{command[0]} を実行しました"))


async def _desktop(settings: Settings, title: str, body: str) -> Finding:
    subject = tr("desktop notice", "デスクトップ通知")
    if not settings.notify.desktop:
        return Finding("note", subject, tr("turned off", "オフになっています"))
    try:
        sent = await _show(title, body)
    except Problem as problem:
        remedy = tr("or set `desktop = false` under [notify]", "不要なら [notify] で `desktop = false` にしてください")
        return Finding("fault", subject, f"{subject}: {problem}", remedy)
    if sent and platform.system() == "Darwin":  # osascript succeeds whether or not macOS lets the notice through.
        return Finding(
            "note",
            subject,
            tr("a test notice was handed to macOS, which may hide it", "テスト通知を macOS に渡しました"),
            tr(
                'if none appeared, run `display notification "hi"` once in Script Editor, and allow it under'
                " System Settings > Notifications",
                '表示されない場合は、スクリプトエディタで `display notification "hi"` を一度実行し、'
                "「システム設定」>「通知」で許可してください",
            ),
        )
    if sent:
        return Finding("ok", subject, tr("a test notice was sent", "テスト通知を送りました"))
    return Finding(
        "note",
        subject,
        tr("no notification service answers here", "この環境では通知サービスが応答しません"),
        tr(
            "use the bell, `status --tmux` or [notify] command", "ベル、`status --tmux`、[notify] の command が使えます"
        ),
    )


async def _show(title: str, body: str) -> bool:
    """False where there is no desktop to show it on."""
    if platform.system() == "Darwin":
        # desktop-notifier sends nothing on macOS unless Python is a signed app bundle.
        script = [word for line in _APPLESCRIPT for word in ("-e", line)]
        return await _run_if_present(["osascript", *script, places.APP, title, body], {})
    if "WSL_DISTRO_NAME" in os.environ or "microsoft" in platform.release().lower():
        shared = ":".join(filter(None, (os.environ.get("WSLENV"), "ITAKO_TITLE", "ITAKO_BODY")))
        toast = base64.b64encode(_TOAST.encode("utf-16-le")).decode()
        command = [shutil.which("powershell.exe") or _POWERSHELL, "-NoProfile", "-NonInteractive", "-EncodedCommand"]
        if await _run_if_present([*command, toast], _texts(title, body) | {"WSLENV": shared}):
            return True
    return await _through_dbus(title, body)


async def _through_dbus(title: str, body: str) -> bool:
    if not any(map(os.environ.get, ("DBUS_SESSION_BUS_ADDRESS", "DISPLAY"))):
        return False  # The library would find no bus either, after an import that the app then carries all week.
    from desktop_notifier import DesktopNotifier

    # It reports a failure by logging a traceback, which would land on the screen.
    logging.getLogger("desktop_notifier").setLevel(logging.CRITICAL)
    notifier = DesktopNotifier(places.APP, app_icon=None)
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(notifier.send(title, body), TIMEOUT)
        return bool(await notifier.get_current_notifications())
    finally:
        # The library has no way to close its connection, and one that is kept does not outlive a new login.
        if bus := getattr(notifier._backend, "bus", None):
            bus.disconnect()


def _texts(title: str, body: str) -> dict[str, str]:
    return {"ITAKO_TITLE": title, "ITAKO_BODY": body}


async def _run_if_present(command: Sequence[str], variables: Mapping[str, str]) -> bool:
    if present := shutil.which(command[0]) is not None:
        await _run(command, variables)
    return present


async def _run(command: Sequence[str], variables: Mapping[str, str]) -> None:
    nothing = asyncio.subprocess.DEVNULL
    try:
        with naming(command[0]):
            process = await asyncio.create_subprocess_exec(
                *command,
                stdin=nothing,
                stdout=nothing,
                stderr=nothing,
                env={**os.environ, **variables},
                start_new_session=True,
            )
    except ValueError as error:  # A NUL in an argument.
        raise file_problem(command[0], str(error)) from error
    try:
        status = await asyncio.wait_for(process.wait(), TIMEOUT)
    except TimeoutError as error:
        cause = tr(f"stopped after {TIMEOUT:g} seconds", f"{TIMEOUT:g} 秒たっても終わらないため止めました")
        raise file_problem(command[0], cause) from error
    finally:
        if process.returncode is None:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
    if status:
        raise file_problem(command[0], tr(f"ended with status {status}", f"終了コード {status} で失敗しました"))
