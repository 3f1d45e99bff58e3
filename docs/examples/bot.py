"""A small bot for Alpha Table: whoever says "!weather" in a campaign gets a roll for it.

python bot.py http://127.0.0.1:8000 TOKEN CAMPAIGN_ID
"""

import json
import sys
from typing import Any
from urllib.request import Request, urlopen

server, token, campaign = sys.argv[1:]


def call(path: str, body: Any = None, **headers: str) -> Any:
    address = path if "://" in path else f"{server}/api/v1/campaigns/{campaign}/{path}"
    headers |= {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return urlopen(Request(address, json.dumps(body).encode() if body else None, headers))


def catch_up(seen: int) -> int:
    """The stream only says that something happened. The log says what."""
    page = {"next": f"log/?after={seen}"}
    while page["next"]:
        page = json.load(call(page["next"]))
        for entry in page["results"]:
            seen = entry["revision"]
            if any(event["code"] == "said" and event["text"] == "!weather" for event in entry["events"]):
                # With this key, a bot that is started again cannot roll twice for the same line.
                call("rolls/", {"expression": "2d6 weather"}, **{"Idempotency-Key": f"weather-{seen}"})
    return seen


seen = json.load(call(""))["revision"]
print("Listening.", flush=True)
for line in call("events/"):
    if line.startswith(b"id:"):
        seen = catch_up(seen)
