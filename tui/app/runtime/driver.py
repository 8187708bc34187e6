"""A terminal driver that sleeps until there is input. Textual's own wakes ten times a second, all day."""

import os
import select
import signal
import threading
from codecs import getincrementaldecoder

from textual import constants
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver


class _Bell(threading.Event):
    """An event that `select` can wait for."""

    def __init__(self) -> None:
        super().__init__()
        self.heard, self._rung = os.pipe()

    def set(self) -> None:
        super().set()
        os.write(self._rung, b".")


class SleepingDriver(LinuxDriver):
    _bell: _Bell | None = None

    def start_application_mode(self) -> None:
        self.exit_event = self._bell = self._bell or _Bell()
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        assert self._bell
        parser, decode = XTermParser(), getincrementaldecoder("utf-8")("replace").decode
        timeout: float | None = None
        while not self._bell.is_set():
            ready = select.select([self.fileno, self._bell.heard], [], [], timeout)[0]
            if self._bell.heard in ready:
                os.read(self._bell.heard, 64)
            text = ""
            if self.fileno in ready:
                if not (data := self._read()):
                    os.kill(os.getpid(), signal.SIGHUP)
                    return
                # Without the Kitty protocol, the parser reports alt+Enter as a plain Enter.
                text = decode(data).replace("\x1b\r", "\n")
            # Only real silence ends a sequence. On a busy machine, time also passes between the halves of one.
            for message in parser.feed(text) if text else () if ready else parser.tick():
                self.process_message(message)
            # One more look after input: a lone Esc is known only by the silence that follows it.
            timeout = constants.ESCAPE_DELAY + 0.005 if ready else None

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 65536)
        except OSError:
            return b""
