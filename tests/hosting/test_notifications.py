from tests.cast import STATS
from tests.hosting.conftest import Game
from tests.waiting import eventually


def test_workers_send_each_message_once_and_a_restored_backup_goes_on_with_the_same_key(install, push_service):
    server = install("postgres", ALPHA_PUSH_ORIGIN=push_service.origin).start("--workers", "2")
    game, mei, phone = Game.on(server), server.caller("mei"), push_service.subscriber()
    mei.send_json(f"invites/{game.gm.send_json(f'{game.campaign}invites/')['code']}/accept/")
    mei.send_json("characters/", campaign=game.campaign.split("/")[1], name="小梅", sheet={"stats": STATS})
    mei.send_json("me/push/", **phone.subscription)
    key = mei.send_json("me/push/key/")
    game.gm.send_json(f"{game.campaign}commands/", type="call_check", stat="INS")
    eventually(lambda: phone.requests)
    server.kill()

    backup = server.folder / "backup"
    assert server.run("backup", backup).returncode == 0
    restored = install(ALPHA_PUSH_ORIGIN=push_service.origin)
    assert restored.run("restore", backup).returncode == 0
    restored.start()
    assert restored.caller(token=mei.token).send_json("me/push/key/") == key
    game.through(restored).gm.send_json(f"{game.campaign}commands/", type="say", text="小梅？")
    eventually(lambda: len(phone.requests) >= 2)
    assert phone.texts == ["The GM calls for a check: Instinct · 小梅", "gm: 小梅？"]
    assert "Traceback" not in server.log + restored.log
