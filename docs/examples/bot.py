"""A small bot for Alpha Table, with a terminal standing in for its chat.

    python bot.py http://127.0.0.1:8000 TOKEN CAMPAIGN_ID

It prints what is said at the table. A line of its input such as `mei 2d6` is rolled for the player who is linked to
it as `mei`. With a player's own token, it also answers "!weather" with a roll.
"""

import json
import sys
from threading import Thread
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

server, token, campaign = sys.argv[1:]


def call(path: str, body: Any = None, **headers: str) -> Any:
    headers |= {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    data = json.dumps(body).encode() if body else None
    return urlopen(Request(f"{server}/api/v1/campaigns/{campaign}/{path}", data, headers))


def roll(expression: str, **headers: str) -> str:
    try:
        rolled = json.load(call("rolls/", {"expression": expression}, **headers))["roll"]
    except HTTPError as refusal:
        return json.load(refusal)["detail"]
    return f"(privately) {rolled['line']}" if rolled["private"] else rolled["line"]


def roll_for_players() -> None:
    for line in sys.stdin:
        handle, _, expression = line.strip().partition(" ")
        print(roll(expression, **{"Acting-For": handle}), flush=True)


def hear(entry: dict[str, Any]) -> None:
    for event in entry["events"]:
        if event["code"] == "said":
            print(f"{entry['author']}: {event['text']}", flush=True)
            if event["text"] == "!weather":
                # With this key, a bot that is started again cannot roll twice for the same line.
                roll("2d6 weather", **{"Idempotency-Key": f"weather-{entry['revision']}"})


# A bot that keeps the last id that it saw, and sends it here, misses nothing while it is away.
stream = call("events/?entries=1", **{"Last-Event-ID": str(json.load(call(""))["revision"])})
print("Listening.", flush=True)
Thread(target=roll_for_players, daemon=True).start()
for line in stream:
    if line.startswith(b"data:"):
        for entry in json.loads(line.removeprefix(b"data:")).get("entries", ()):
            hear(entry)
