"""Work that may hang, such as a read from a dead network mount."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_background(job: Callable[[], T]) -> Future[T]:
    """On a daemon thread, unlike a pool's worker or `asyncio.to_thread`, so that it cannot hold up quitting."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(job())
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


async def off_loop(job: Callable[[], T]) -> T:
    """`in_background`, for a coroutine."""
    import asyncio

    return await asyncio.wrap_future(in_background(job))
