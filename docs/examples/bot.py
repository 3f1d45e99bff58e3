"""This is a small bot for Alpha Table, with a terminal standing in for its chat.

    python bot.py http://127.0.0.1:8000 TOKEN CAMPAIGN_ID

It prints what is said at the table. A line of its input such as `mei 2d6` is rolled for the player who is linked to
it as `mei`. With a player's own token, it also answers "!weather" with a roll.
"""

import json
import sys
from http.client import HTTPResponse
from threading import Thread
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SERVER, TOKEN, CAMPAIGN_ID = sys.argv[1:]


def call(path: str, headers: dict[str, str], body: dict | None = None) -> HTTPResponse:
    """Sends a request to one of the campaign's addresses. It is a POST if there is a body, and otherwise a GET."""
    request = Request(f"{SERVER}/api/v1/campaigns/{CAMPAIGN_ID}/{path}", headers=headers)
    request.add_header("Authorization", f"Bearer {TOKEN}")
    if body:
        request.add_header("Content-Type", "application/json")
        request.data = json.dumps(body).encode()
    return urlopen(request)


def roll(expression: str, headers: dict[str, str]) -> str:
    """Rolls dice at the table. Returns the result in words, or the reason why the roll was refused."""
    try:
        response = call("rolls/", headers, {"expression": expression})
    except HTTPError as refusal:
        return json.load(refusal)["detail"]
    result = json.load(response)["roll"]
    if result["private"]:
        return f"(privately) {result['line']}"
    return result["line"]


def roll_for_players() -> None:
    """Reads lines such as `mei 2d6` from the terminal, and rolls each for the player that it names."""
    for line in sys.stdin:
        handle, _, expression = line.strip().partition(" ")
        print(roll(expression, {"Acting-For": handle}), flush=True)


def hear(entry: dict) -> None:
    """Prints what was said in one entry of the log, and answers "!weather"."""
    for event in entry["events"]:
        if event["code"] != "said":
            continue
        print(f"{entry['author']}: {event['text']}", flush=True)
        if event["text"] == "!weather":
            # With this key, a bot that is started again cannot roll twice for the same line.
            roll("2d6 weather", {"Idempotency-Key": f"weather-{entry['revision']}"})


def main() -> None:
    campaign = json.load(call("", {}))
    # This bot starts from now. One that keeps the last id that it saw, and sends it here, misses nothing while away.
    stream = call("events/?entries=1", {"Last-Event-ID": str(campaign["revision"])})
    print("Listening.", flush=True)
    Thread(target=roll_for_players, daemon=True).start()

    # The stream is in the format of server-sent events, where each message's JSON follows "data:".
    for line in stream:
        if line.startswith(b"data:"):
            message = json.loads(line.removeprefix(b"data:"))
            for entry in message.get("entries", []):
                hear(entry)


if __name__ == "__main__":
    main()
