import asyncio
import os
import resource
import signal
import sys
import tempfile

import django

from tests.servers import Installation

# The server has a process group of its own, and would outlive a benchmark that was simply ended.
signal.signal(signal.SIGTERM, signal.default_int_handler)

with tempfile.TemporaryDirectory() as folder:
    server = Installation(folder, DATABASE_URL=os.environ.get("DATABASE_URL", ""))
    # The tables are laid from this process, on the server's own database.
    os.environ.update(server.env, DJANGO_SETTINGS_MODULE="alpha_site.settings", DJANGO_ALLOW_ASYNC_UNSAFE="true")
    django.setup()
    from tests.bench import adventures, clicks, crowds, journals, measures, neighbours, workbench

    parts = [measures.start, measures.at_the_server, measures.talk, measures.board, measures.catalogue]
    parts += [measures.walk, measures.route, measures.home, measures.forecast, journals.journal, adventures.adventure]
    parts += [workbench.workbench]
    parts += [clicks.browsers, crowds.crowd, crowds.two_workers, neighbours.neighbours, neighbours.capped]
    by_name = {part.__name__: part for part in parts}

    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    try:
        for name in dict.fromkeys(["start", *(sys.argv[1:] or by_name)]):
            measured = by_name[name](server)
            if asyncio.iscoroutine(measured):
                asyncio.run(measured)
    finally:
        server.kill()
