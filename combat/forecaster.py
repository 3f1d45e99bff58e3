"""The child process of a forecast: a plan comes in as JSON, and its counts go out. It never loads Django."""

import os
import sys

from pydantic_core import to_json

from rules.errors import RuleError
from rules.tracker.forecast.plan import Plan


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    plan = Plan.model_validate_json(sys.stdin.buffer.read())
    try:
        answer: object = plan.play_out(*map(int, sys.argv[1:]))
    except RuleError as error:
        answer = {"refusal": error.code, "values": error.values}
    sys.stdout.buffer.write(to_json(answer))


if __name__ == "__main__":
    main()
