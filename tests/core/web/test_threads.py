import asyncio
from concurrent.futures import ThreadPoolExecutor

from core.web.threads import Threads


def test_a_job_that_always_has_more_to_do_lets_a_waiting_one_go_first():
    threads = Threads(1, "test")
    done = []

    async def busy():
        for _ in range(5):
            await threads.run(done.append, "busy")

    async def both():
        await asyncio.gather(busy(), threads.run(done.append, "waiting"))

    # Playwright may already be running an event loop on this thread.
    with ThreadPoolExecutor(1) as elsewhere:
        elsewhere.submit(asyncio.run, both()).result()
    assert done.index("waiting") == 1
