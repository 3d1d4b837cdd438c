"""Helper processes that cannot outlive the command, however it ends.

A child leads a process group of its own, so Ctrl-C reaches only the command. It watches its
standard input, a pipe from the command: when that closes, even after `kill -9`, it ends its group.
"""

import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from pipeline.errors import EdgebookError

_START_TIMEOUT_S = 300
_STOP_TIMEOUT_S = 2
_LOG = "log"


class Child:
    def __init__(self, role: str, arguments: list[str], environment: Mapping[str, str]) -> None:
        """Start `python -m ARGUMENTS` in a scratch folder, without waiting for it."""
        self._role = role
        self._scratch = Path(tempfile.mkdtemp(prefix="edgebook-"))
        paths = [
            str(Path(__file__).parents[1]),
            *environment.get("PYTHONPATH", "").split(os.pathsep),
        ]
        search_path = os.pathsep.join(str(Path(path).absolute()) for path in paths if path)
        with (self._scratch / _LOG).open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self._scratch,
                env={**environment, "PYTHONPATH": search_path, "TMPDIR": str(self._scratch)},
                start_new_session=True,
            )
        self._address = ""

    def address(self) -> str:
        """Wait until the child is serving."""
        output = self._process.stdout
        if not self._address and output and select.select([output], [], [], _START_TIMEOUT_S)[0]:
            self._address = output.readline().decode().strip()
        if not self._address:
            log = (self._scratch / _LOG).read_text(errors="replace").strip().splitlines()
            raise EdgebookError(
                f"the {self._role} did not start: {log[-1] if log else 'no answer'}"
            )
        return self._address

    def stop(self) -> None:
        family = []
        with suppress(psutil.Error):
            family = psutil.Process(self._process.pid).children(recursive=True)
        # SIGTERM first: multiprocessing's tracker ignores it, and frees the workers' semaphores.
        self._signal(signal.SIGTERM)
        deadline = time.monotonic() + _STOP_TIMEOUT_S
        while any(map(_is_alive, family)) and time.monotonic() < deadline:
            time.sleep(0.01)
        self._signal(signal.SIGKILL)
        self._process.communicate()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def become_child() -> Callable[[str], object]:
    """Call this first in a child. Returns the function that announces its address."""
    scratch = Path.cwd()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def end_with_parent() -> None:
        os.read(0, 1)
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGTERM)
        os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    channel = os.dup(1)
    os.dup2(2, 1)  # stray prints go to the log
    return lambda address: os.write(channel, f"{address}\n".encode())
