"""Runs blocking work for the event loop on a few threads."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Value = TypeVar("Value")


class Threads:
    """Gives each job to the idle thread that worked last, and makes jobs wait in turn when none is idle.

    A `ThreadPoolExecutor` would go round all its threads. Each has a database connection and memory of its own, and
    keeping several of those in the processor's cache makes every command slower.
    """

    def __init__(self, count: int, name: str) -> None:
        self._idle: asyncio.LifoQueue[ThreadPoolExecutor] = asyncio.LifoQueue()
        for _ in range(count):
            self._idle.put_nowait(ThreadPoolExecutor(1, thread_name_prefix=name))

    async def run(self, work: Callable[[*Arguments], Value], *arguments: *Arguments) -> Value:
        """Calls a function on one of the threads, and returns its result."""
        thread = await self._idle.get()
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, work, *arguments)
        finally:
            self._idle.put_nowait(thread)
