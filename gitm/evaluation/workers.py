"""Does jobs in this process, in several, or on a Dask cluster."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from typing import TypeVar

from gitm import __version__
from gitm.records.errors import InfrastructureError, InputError
from gitm.records.wording import plural
from gitm.runtime.garbage import collect_seldom

T = TypeVar("T")
MOST_PROCESSES = 256
IN_HAND = 4  # jobs for each worker, so that one slow job does not leave the others idle
CONNECT_SECONDS, RECOUNT_SECONDS = 10, 5


class Workers:
    """Does jobs in this process. Its subclasses do them elsewhere."""

    deaths: tuple[type[BaseException], ...] = ()  # what a future raises when its worker has died

    def room(self) -> int:
        """Return how many jobs to have under way."""
        return 1

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(job())
        return future

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except self.deaths:
            raise InfrastructureError("A worker died. Run the same command again to go on.") from None

    def do(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        """Yield the jobs' results in order, with only a few under way at a time."""
        running = deque[Future[T]]()
        for job in jobs:
            running.append(self.submit(job))
            while running and (running[0].done() or len(running) > IN_HAND * self.room()):
                yield self.result(running.popleft())
        yield from map(self.result, running)

    def close(self) -> None:
        pass


class Processes(Workers):
    """Does jobs in a pool of processes."""

    deaths = (BrokenProcessPool,)

    def __init__(self, count: int) -> None:
        self._count, self._others = count, set(multiprocessing.active_children())
        self._pool = self._new_pool()

    def room(self) -> int:
        return self._count

    def submit(self, job: Callable[[], T]) -> Future[T]:
        try:
            return self._pool.submit(job)
        except BrokenProcessPool:
            self.close()
            self._pool = self._new_pool()
            return self._pool.submit(job)

    def close(self) -> None:
        for worker in set(multiprocessing.active_children()) - self._others:
            worker.terminate()
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._count, multiprocessing.get_context("spawn"), initializer=_follow_parent)


class Cluster(Workers):
    """Does jobs on a Dask cluster."""

    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'gitm-agent[dask]'") from None
        self.deaths, self._address = (distributed.KilledWorker, CancelledError), address
        try:
            self._client = distributed.Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise InputError(f"--scheduler: {error}. Write it as in tcp://127.0.0.1:8786.") from None
        except OSError:
            raise self._lost() from None
        self._executor, self._threads, self._counted = self._client.get_executor(pure=False), 0, -float("inf")
        self.room()
        at_once = plural(self._threads, "episode")
        tell(f"The cluster plays {at_once} at a time." if self._threads else "Waiting for a Dask worker.")

    def room(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        if time.monotonic() > self._counted + RECOUNT_SECONDS:
            try:
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
            except OSError:
                raise self._lost() from None
        return self._threads + 1

    def submit(self, job: Callable[[], T]) -> Future[T]:
        """Send the job as bytes, since a worker that cannot unpickle a task leaves it hanging."""
        import distributed

        packed = distributed.protocol.pickle.dumps(job)
        future: Future[T] = self._executor.submit(lambda data: pickle.loads(data)(), packed)
        return future

    def result(self, future: Future[T]) -> T:
        try:
            return super().result(future)
        except ImportError as error:
            raise InputError(f"A Dask worker cannot play: {error}. Install gitm {__version__} there.") from None

    def close(self) -> None:
        log = logging.getLogger("distributed.client")  # it prints a traceback if it was trying to reconnect
        was_disabled, log.disabled = log.disabled, True
        try:
            self._client.close()
        finally:
            log.disabled = was_disabled

    def _lost(self) -> InfrastructureError:
        return InfrastructureError(f"No Dask scheduler answers at {self._address}. Start one with `dask scheduler`.")


def workers(count: int, scheduler: str | None = None, tell: Callable[[str], None] = print) -> closing[Workers]:
    if not 1 <= count <= MOST_PROCESSES:
        raise InputError(f"--workers must be from 1 to {MOST_PROCESSES}.")
    if scheduler is not None and not scheduler.strip():
        raise InputError("--scheduler is empty. Write it as in tcp://127.0.0.1:8786.")
    return closing(Cluster(scheduler, tell) if scheduler else Processes(count) if count > 1 else Workers())


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    collect_seldom()

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
