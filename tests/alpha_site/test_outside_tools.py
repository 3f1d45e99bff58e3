"""The API as other programs meet it."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from core.api.examples import EXAMPLES
from rules import registry
from tests.cast import Bot, Cast
from tests.pictures import picture
from tests.waiting import eventually

BOT = Path(__file__).parents[2] / "docs/examples/bot.py"


def test_the_example_bot_follows_the_stream_and_rolls(live_cast, site):
    with subprocess.Popen(
        [sys.executable, BOT, site, live_cast.jun.token, live_cast.id], stdout=subprocess.PIPE
    ) as bot:
        try:
            bot.stdout.readline()
            live_cast.mei.do(live_cast.campaign, "say", text="!weather")
            eventually(lambda: live_cast.said() == ["!weather", "2d6"])
        finally:
            bot.kill()


def test_the_example_bot_rolls_for_a_linked_player(live_cast, site):
    command = [sys.executable, BOT, site, Bot(live_cast, acting_for=live_cast.mei).token, live_cast.id]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bot:
        try:
            bot.stdout.readline()
            print("mei 1d1+41", file=bot.stdin, flush=True)
            assert "42" in bot.stdout.readline()
            assert (live_cast.log()[-1]["author"], live_cast.log()[-1]["via"]) == ("mei", "骰子")
        finally:
            bot.kill()


def test_a_client_from_a_stock_generator_plays_a_fight(live_cast, site, tmp_path):
    tools = Path(sys.executable).parent
    options = ["--url", f"{site}/api/v1/schema/?format=json", "--meta", "none", "--output-path", tmp_path / "generated"]
    (tmp_path / "config.json").write_text('{"post_hooks": []}')
    options += ["--config", tmp_path / "config.json"]
    subprocess.run([tools / "openapi-python-client", "generate", *options], check=True)
    fight = [sys.executable, Path(__file__).with_name("generated_fight.py"), site, live_cast.gm.token, live_cast.id]
    subprocess.run(fight, check=True, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert "Brute takes 3 damage" in live_cast.said()


def test_only_chosen_origins_may_call_the_api_and_its_stream_from_a_browser(live_cast, site, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://tool.example"]

    def allowed(path, origin):
        headers = {"Origin": origin, "Authorization": f"Bearer {live_cast.mei.token}"}
        with httpx.stream("GET", site + path, headers=headers, trust_env=False) as reply:
            return reply.headers.get("Access-Control-Allow-Origin")

    for path in (f"/api/v1/{live_cast.campaign}", f"/api/v1/{live_cast.campaign}events/"):
        assert [allowed(path, each) for each in ("https://tool.example", "https://other.example")] == [
            "https://tool.example",
            None,
        ]
    assert allowed("/sign-in/", "https://tool.example") is None


def test_each_example_of_a_command_is_one_that_some_game_takes():
    for name in (each for each in EXAMPLES if each.startswith("command_")):
        address = name.removeprefix("command_")
        for title, body in EXAMPLES[name].items():
            game = registry.GAMES["arcana" if address == "cards" else "infinity" if "無限" in title else "alpha"]
            subject = {address: "x"} if address in ("character", "encounter") else {}
            assert registry.commands(game, address)[body["type"]].model_validate(body | subject).type == body["type"]


@pytest.mark.parametrize("system", [pytest.param("alpha", marks=pytest.mark.postgres), "arcana"])
def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(transactional_db, site, tmp_path, system):
    cast = Cast(system)
    hero, page = cast.hero(cast.mei), cast.gm.post(f"{cast.campaign}pages/", title="x")["id"]
    ids = {
        "campaign_id": cast.id,
        "user_id": cast.jun.user.id,
        "code": cast.code,
        "page_id": page,
        "version_id": cast.gm.get(f"pages/{page}/history/")["results"][0]["id"],
        "image_id": cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"],
        "key": hero,
        "value": "MOV" if system == "alpha" else "body",
    }
    config = "[parameters]\n" + "".join(f'"path.{name}" = "{value}"\n' for name, value in ids.items())
    if system == "alpha":
        cast.start(hero, cast.foe())
        config += '[[operations]]\ninclude-path-regex = "^/api/v1/encounters/"\n'
        config += f'parameters = {{ "path.key" = "{cast.fight.split("/")[1]}" }}\n'
    (tmp_path / "schemathesis.toml").write_text(config)
    options = [
        "--checks",
        "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance",
    ]
    options += ["--phases", "examples,fuzzing", "--max-examples", "6", "--seed", "1", "--suppress-health-check", "all"]
    options += ["--exclude-operation-id", "follow", "--header", f"Authorization: Bearer {cast.gm.token}", "--no-shrink"]
    # A forecast runs at a low priority, so it is slow while the other tests keep the machine busy.
    options += ["--request-timeout", "60"]
    options += [] if system == "alpha" else ["--include-path-regex", "cards|characters/.key./($|export)"]
    program = Path(sys.executable).with_name("schemathesis")
    run = subprocess.run(
        [program, "run", f"{site}/api/v1/schema/", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr
