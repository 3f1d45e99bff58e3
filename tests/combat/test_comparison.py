"""The Compare page's API, and what its views refuse."""

import json

from combat import forecasting
from tests.cast import Cast


def test_the_api_compares_unsaved_rules_and_saves_nothing(cast):
    path, revision = f"{cast.campaign}ruleset/comparison/", cast.revision
    changes = {"formulas": {"HP": "50+{VIT}"}}
    health = cast.gm.post(path, changes=changes)["charts"][0]
    scholar = next(row for row in health["rows"] if row["archetype"] == "scholar")
    assert (health["id"], scholar["saved"]["mean"], scholar["changed"]["mean"]) == ("HP", 19, 64)

    duels = cast.gm.post(f"{path}fights/", changes=changes, foe="rat", count=2, fights=3, seed=5)
    assert (duels["fights"], duels["seed"], len(duels["rows"])) == (3, 5, 16)
    assert all(row["saved"] and row["changed"] and row["difference"] for row in duels["rows"])
    assert cast.revision == revision


def test_what_could_not_be_saved_or_played_is_refused(cast):
    path = f"{cast.campaign}ruleset/comparison/"
    for route, body, field in (
        ("", {"changes": {"formulas": {"HP": "{HP}+1"}}}, "formulas.HP"),
        ("fights/", {"foe": "dragon"}, "foe"),
        ("fights/", {"foe": "rat", "changes": {"foes": {"rat": None}}}, "foe"),
        ("fights/", {"foe": "rat", "fights": 2001}, "fights"),
    ):
        reply = cast.gm.request("post", path + route, body)
        assert (reply.status_code, reply.json()["field"]) == (400, field)


def test_a_run_does_not_go_on_under_other_rules(cast):
    fields = {"foe": "rat", "fights": 9, "tally": json.dumps({"fights": 3}), "trial": "of-other-rules"}
    assert cast.gm.submit(f"{cast.campaign}compare/fights/", fields).json()["code"] == "comparison_stale"


def test_a_game_without_the_part_has_no_such_page(db):
    cast = Cast("arcana")
    assert "compare/" not in cast.gm.page(f"{cast.campaign}rules/")
    assert cast.gm.browser.get(f"/{cast.campaign}compare/").status_code == 404
    assert cast.gm.request("post", f"{cast.campaign}ruleset/comparison/", {}).status_code == 404


def test_comparisons_leave_room_for_a_forecast(cast, monkeypatch):
    cast.prepare(cast.hero(cast.mei), cast.foe())
    compare = ("post", f"{cast.campaign}ruleset/comparison/fights/", {"foe": "rat", "fights": 1})
    forecast = ("post", f"{cast.fight}forecast/", {"fights": 1})
    waiting, statuses, run_child = [compare, forecast], [], forecasting._run_child

    def run_during_the_next_request(arguments, job):
        if waiting:
            statuses.append(cast.gm.request(*waiting.pop(0)).status_code)
        return run_child(arguments, job)

    monkeypatch.setattr(forecasting, "_run_child", run_during_the_next_request)
    assert (cast.gm.request(*compare).status_code, statuses) == (200, [200, 200])
