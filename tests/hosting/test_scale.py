import httpx

from tests.discord import ADDRESS
from tests.hosting.conftest import Game
from tests.waiting import eventually


def test_two_hosts_share_streams_links_and_one_webhook_with_nothing_on_their_disks(install, discord):
    first = install("postgres", empty=True, ALPHA_DISCORD_ORIGIN=discord.origin).start("--workers", "2")
    second = install(DATABASE_URL=first.env["DATABASE_URL"], ALPHA_DISCORD_ORIGIN=discord.origin).start()
    game = Game.on(first)
    game.gm.put(f"{game.campaign}discord/", json={"url": ADDRESS}).raise_for_status()
    with game.through(second).gm.revisions(game.campaign) as stream:
        for number in range(20):
            assert game.gm.send_json(f"{game.campaign}rolls/", expression=f"1d6 #{number}")["revision"] in stream
    eventually(lambda: len(discord.lines) >= 21)
    assert [line.split()[2] for line in discord.lines[1:]] == [rf"\#{number}" for number in range(20)]

    with httpx.Client(trust_env=False) as browser:
        link = first.run("login-link", "gm", "--address", first.url).stdout.strip()
        browser.get(link)
        browser.post(link, data={"csrfmiddlewaretoken": browser.cookies["alpha_csrf"]})
        assert browser.get(f"{second.url}/{game.campaign}").status_code == 200
    assert not (first.folder / "data").exists()


def test_posts_that_were_waiting_are_sent_after_a_restart(install, discord):
    server = install(ALPHA_DISCORD_ORIGIN=discord.origin).start()
    game, discord.script = Game.on(server), [(429, {}, {"retry_after": 3})]
    game.gm.put(f"{game.campaign}discord/", json={"url": ADDRESS}).raise_for_status()
    eventually(lambda: game.gm.read(f"{game.campaign}discord/")["state"] == "retrying")
    game.gm.send_json(f"{game.campaign}rolls/", expression="1d6", faces=[4])
    server.kill()
    server.start()
    eventually(lambda: len(discord.lines) == 2)
    assert discord.lines[1].endswith("= 4")
    assert "s3cret" not in server.log


def test_several_workers_on_sqlite_are_refused_with_the_reason(install):
    refusal = install().run("serve", "--workers", "2")
    assert (refusal.returncode, "pages would go stale" in refusal.stderr) == (1, True)
