"""Ctrl-C for native code that would not notice it."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def interruptible(stop: Callable[[], object]) -> Iterator[None]:
    """Call `stop` from another thread on SIGINT or SIGTERM, and raise `KeyboardInterrupt`."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    ours, pythons = socket.socketpair()
    pythons.setblocking(False)
    interrupted = threading.Event()

    def watch() -> None:
        while numbers := ours.recv(64):
            if previous != -1:  # an event loop is waiting for the same news
                os.write(previous, numbers)
            if any(signal.getsignal(number) is signal.default_int_handler for number in numbers):
                interrupted.set()
                stop()

    previous = signal.set_wakeup_fd(pythons.fileno())
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        try:
            yield
        finally:
            signal.set_wakeup_fd(previous)
            pythons.close()
            watcher.join()
            ours.close()
    except Exception:
        if interrupted.is_set():
            raise KeyboardInterrupt from None
        raise
