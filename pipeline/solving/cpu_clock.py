"""The CPU time of one job, on a worker that may be running several."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_had_company: dict[int, bool] = {}  # by thread, for each job in progress
_lock = threading.Lock()


@contextmanager
def cpu_clock() -> Iterator[Callable[[], float]]:
    """The process's time, with its libraries' threads; but this thread's if jobs overlapped."""
    me, process, thread = threading.get_ident(), time.process_time(), time.thread_time()
    with _lock:
        _had_company.update(dict.fromkeys([*_had_company, me], bool(_had_company)))
    try:
        yield (
            lambda: (
                time.thread_time() - thread if _had_company[me] else time.process_time() - process
            )
        )
    finally:
        with _lock:
            del _had_company[me]
