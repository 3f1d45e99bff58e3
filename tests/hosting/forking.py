"""Runs `alpha-table` in processes that are forked from one that has the rules and the libraries imported already.

Importing them is most of the time that a command takes. Each process still reads its own settings and sets Django up.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.servers import Installation

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["tests.hosting.preloaded"])


def run_command(words, env, folder, stdout, stderr):
    """Turns a newly forked process into the command."""
    from django.conf import settings

    from alpha_site.cli import main

    os.setsid()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for stream, path in ((sys.stdout, stdout), (sys.stderr, stderr)):
        with path.open("ab") as file:
            os.dup2(file.fileno(), stream.fileno())
    assert not settings.configured, "Something in tests.hosting.preloaded has read the settings."
    sys.argv = ["alpha-table", *map(str, words)]
    main()


class ForkedProcess(CONTEXT.Process):
    """A process with the two methods of `subprocess.Popen` that the tests use."""

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        if self.exitcode is None:
            raise subprocess.TimeoutExpired("alpha-table", timeout)
        return self.exitcode


class ForkedInstallation(Installation):
    def run(self, *words):
        with tempfile.TemporaryDirectory() as folder:
            stdout = Path(folder, "stdout")
            stderr = Path(folder, "stderr")
            status = self._fork(words, stdout, stderr).wait()
            return subprocess.CompletedProcess(words, status, stdout.read_text(), stderr.read_text())

    def launch(self, words):
        if "--workers" in words:
            # Workers begin by importing the main module of their parent, which must be the real program.
            return super().launch(words)
        log = self.folder / "log"
        log.touch()
        return self._fork(words, log, log)

    def _fork(self, words, stdout, stderr):
        process = ForkedProcess(target=run_command, args=(words, self.env, self.folder, stdout, stderr))
        process.start()
        return process
