"""Each case is played twice, differing only in a secret. All that a player can fetch must come out the same."""

import pytest

from tests.routes import Atlas, fetch
from tests.secret_stories import confidences, foes, groups, maps, preparation, undone, workbench
from tests.swapping import played_both_ways

# One crawl checks all the stories of a campaign, so none may cover up what another leaves on show.
# A campaign therefore has at most one story with a fight, one with the stage or a handout, and one with a film.
CAMPAIGNS = [
    ("alpha", [undone.words_that_were_taken_back, foes.hidden_foe]),
    ("alpha", [confidences.what_one_player_alone_is_told, foes.seen_foes_numbers]),
    ("alpha", [confidences.vaults_the_bin_and_bots, foes.what_a_foe_did_before_it_was_revealed]),
    ("alpha", [foes.a_secret_encounter, preparation.the_journal, preparation.a_notes_folder_properties_and_headings]),
    ("alpha", [preparation.scenes_in_waiting, preparation.sounds_in_waiting, confidences.who_else_is_awaited]),
    ("alpha", [confidences.notes_rolls_and_queues, foes.faces, confidences.a_quoted_whisper_and_its_picture]),
    ("alpha", [maps.a_map_that_was_shown_by_mistake, maps.what_is_beyond_a_shut_door]),
    ("arcana", [maps.what_darkness_and_hiding_keep]),
    ("arcana", [maps.where_a_hidden_character_has_gone]),
    ("alpha", [maps.foes_that_wait_on_a_map]),
    ("alpha", [maps.what_is_reworked_out_of_sight]),
    ("alpha", [maps.pins_traps_and_ways_out]),
    ("alpha", [preparation.an_adventure_that_was_brought_in, preparation.the_library_of_an_adventure]),
    ("alpha", [workbench.files_that_guess_the_keys_of_withheld_entries]),
    ("alpha", [workbench.what_foes_hold_and_rules_that_were_only_tried]),
    ("arcana", [preparation.the_library_of_an_adventure]),
    ("infinity", [preparation.the_library_of_an_adventure, foes.a_hidden_rivals_gene_lock]),
    ("alpha", [maps.secret_places_legs_and_road_tables]),
    ("alpha", [undone.reveals_that_were_undone]),
    ("alpha", [undone.a_foe_that_acted_before_its_reveal_was_rewound]),
    ("alpha", [foes.a_hidden_companion, undone.table_results_that_were_withdrawn, undone.a_rename_that_was_undone]),
    ("alpha", [groups.a_fight_that_was_not_told_of, groups.another_group_on_the_same_map]),
    ("alpha", [groups.another_groups_map_and_fight]),
    ("alpha", [groups.what_a_newcomer_knew]),
    ("arcana", [groups.another_groups_cards]),
    ("arcana", [confidences.hands_and_whispers, confidences.the_values_of_a_called_check]),
    ("infinity", [preparation.secret_entries_proposals_and_missions, foes.a_monsters_pool_and_track]),
    ("infinity", [undone.missions_and_entries_that_were_undone, foes.a_monsters_saves_and_guards]),
]
STORIES = [(system, story) for system, stories in CAMPAIGNS for story in stories]


def names_of(stories):
    return "+".join(story.__name__ for story in stories)


def leaks(monkeypatch, system, stories):
    """Returns the first few lines that give a secret away, by the person who receives them."""
    differences = played_both_ways(monkeypatch, system, stories, ["mei", "spectator"])
    return {name: lines[:3] for name, lines in differences.items() if lines}


@pytest.mark.parametrize(("system", "stories"), CAMPAIGNS, ids=[names_of(stories) for _, stories in CAMPAIGNS])
def test_swapping_a_secret_changes_nothing_that_a_player_or_a_spectator_receives(db, monkeypatch, system, stories):
    leaked = leaks(monkeypatch, system, stories)
    if leaked and len(stories) > 1:
        for story in stories:
            assert leaks(monkeypatch, system, [story]) == {}, f"{story.__name__} leaks"
    assert leaked == {}


LEFT_OUT = ("/export/", "/me/data/", "/breakdown/", "/server/")
"""Files and figures that add nothing here. Some of them differ between any two campaigns, secret or no secret."""


def plain_api_replies(name, cast, characters):
    """Yields a small part of what a person can fetch, which is enough to show that the tellings differ."""
    for path in Atlas(cast.id, characters).paths("gm"):
        if path.startswith("/api/") and not any(part in path for part in LEFT_OUT):
            status, text = fetch(getattr(cast, name), path)
            assert status < 500
            yield text


@pytest.mark.parametrize(("system", "story"), STORIES)
def test_each_story_has_a_secret_that_the_gm_can_see(db, monkeypatch, system, story):
    assert played_both_ways(monkeypatch, system, [story], ["gm"], plain_api_replies)["gm"]


def test_two_tellings_without_a_secret_are_the_same_for_the_gm(db, monkeypatch):
    assert played_both_ways(monkeypatch, "alpha", [], ["gm"], plain_api_replies)["gm"] == []


@pytest.mark.urls("tests.leaky_urls")
def test_the_swap_finds_a_leak_in_a_route_that_nobody_told_it_of(db, monkeypatch):
    [(one, other)] = played_both_ways(monkeypatch, "alpha", [foes.hidden_foe], ["spectator"])["spectator"]
    assert (one.partition("/leak/")[2], other.partition("/leak/")[2]) == (" 200 Lurker", " 200 Stalker")
