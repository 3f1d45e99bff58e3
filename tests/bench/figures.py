"""Printing a figure beside its target, and reading one off the server's process."""

import re
from pathlib import Path
from statistics import quantiles


def report(what, figure, unit, most=None):
    verdict = "" if most is None else f"at most {most}: {'met' if figure <= most else 'MISSED'}"
    print(
        f"{what:<66}{figure:>9.{2 if unit in ('s', '×') else 1 if unit == 'ms' else 0}f} {unit:<4}{verdict}", flush=True
    )


def status(server, field):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])


def p95(samples):
    return quantiles(samples, n=20)[-1]
