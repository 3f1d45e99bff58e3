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
        self._idle = [ThreadPoolExecutor(1, thread_name_prefix=name) for _ in range(count)]
        # A semaphore serves its waiters in order. A queue would let a job that has just ended go again before them.
        self._turns = asyncio.Semaphore(count)

    async def run(self, work: Callable[[*Arguments], Value], *arguments: *Arguments) -> Value:
        """Calls a function on one of the threads, and returns its result."""
        async with self._turns:
            thread = self._idle.pop()
            try:
                return await asyncio.get_running_loop().run_in_executor(thread, work, *arguments)
            finally:
                self._idle.append(thread)
