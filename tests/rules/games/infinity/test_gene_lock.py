import pytest

from rules.games.infinity.checks import pools
from rules.games.infinity.derived import scores
from tests.rules.table import MEI, refused

SHARP = {"perception": 6, "intelligence": 7, "stamina": 2, "resolve": 3, "composure": 3}


@pytest.mark.parametrize(
    ("blow", "offered"),
    [
        ({"L": 9}, False),
        ({"L": 10}, True),
        ({"B": 15}, False),
        ({"A": 1}, True),
        ({"A": 1, "self_inflicted": True}, False),
    ],
)
def test_a_roll_is_offered_by_half_ones_health_in_lethal_damage_or_any_aggravated(whole, film, blow, offered):
    for table in (whole, film):
        hero = table.person()
        table.do("damage", hero, **blow)
        assert table[hero].lock_stirs == (offered and table is whole)


def test_a_dying_companion_offers_it_to_the_others_in_the_fight(whole):
    hero, friend, absent = whole.person(), whole.person("1P 19L"), whole.person()
    whole.start(hero, friend, whole.person(npc=True))
    whole.do("damage", friend, A=1)
    assert (whole[hero].lock_stirs, whole[absent].lock_stirs) == (True, False)


def test_the_first_stage_opens_on_a_10_and_sharpens_every_roll(whole):
    hero = whole.person(by=MEI, **SHARP)
    whole.do("stir_gene_lock", hero)
    assert whole.preview("open_gene_lock", hero, MEI).chance == pytest.approx(0.1)
    before = whole.derived(hero).defence
    whole.do("open_gene_lock", hero, MEI, faces=[10])
    pool = pools.pool_for(whole[hero], "resolve", "science")
    assert (pool.size, pool.lost, pools.willpower_bonus(whole[hero]).value) == (4, 0, 9)
    assert (whole.derived(hero).defence, whole[hero].sheet.gene_lock) == (before + 1, 1)
    whole.do("close_gene_lock", hero, MEI)
    whole.do("stir_gene_lock", hero)
    assert whole.preview("open_gene_lock", hero, MEI).chance == pytest.approx(0.3)


def test_a_failed_roll_is_gone_and_costs_nothing_unless_it_was_forced(whole):
    hero = whole.person(by=MEI, stamina=3, resolve=5, sheet={"xp": 4})
    whole.do("stir_gene_lock", hero)
    whole.do("open_gene_lock", hero, MEI, faces=[9])
    assert (whole[hero].lock_stirs, whole[hero].lock, whole.balance(hero)) == (False, None, "4XP")
    whole.do("open_gene_lock", hero, MEI, faces=[9])
    assert (whole.balance(hero), whole.ailments(hero), scores.attribute_score(whole[hero], "stamina")) == (
        "1XP",
        {"pain": 3},
        2,
    )
    with refused("cannot_afford"):
        whole.do("open_gene_lock", hero, MEI)


def test_past_its_safe_rounds_it_costs_pain_and_stamina(whole):
    hero = whole.person(stamina=4, resolve=2, composure=3, sheet={"gene_lock": 1, "gene_practice": 9})
    whole.do("open_gene_lock", hero)
    for _ in range(5):
        whole.do("end_round", hero)
    whole.do("close_gene_lock", hero)
    assert (whole.ailments(hero), scores.attribute_score(whole[hero], "stamina")) == ({"pain": 6}, 2)


def test_the_second_stage_raises_a_physical_attribute_until_the_fight_ends(whole):
    hero = whole.person(strength=3, sheet={"gene_lock": 1, "gene_practice": 9})
    whole.start(hero, whole.person(npc=True))
    whole.do("stir_gene_lock", hero)
    whole.do("open_gene_lock", hero, faces=[9, 9])
    assert (scores.attribute_score(whole[hero], "strength"), pools.pool_for(whole[hero], "strength", None).bonus) == (
        8,
        3,
    )
    whole.do("finish")
    assert (whole[hero].lock, whole[hero].sheet.gene_lock) == (None, 2)


def opened(table, stage, **attributes):
    """Returns someone whose lock is open to a stage that they have mastered."""
    hero = table.person(by=MEI, sheet={"gene_lock": stage, "gene_practice": 20}, **attributes)
    table.do("open_gene_lock", hero, MEI)
    assert table[hero].lock.stage == stage
    return hero


@pytest.mark.parametrize(("stage", "successes"), [(1, 1), (2, 3)])
def test_from_the_second_stage_willpower_also_buys_bonus_successes(whole, stage, successes):
    hero = opened(whole, stage, perception=2, intelligence=11, resolve=3)
    answer = whole.do("check", hero, attribute="presence", willpower=True, faces=[8, 2, 2, 2, 2, 2])
    assert answer["successes"] == successes


def test_at_the_second_stage_willpower_spent_on_defence_also_stops_successes(whole):
    hero = opened(whole, 2, intelligence=11, resolve=3)
    foe = whole.person(npc=True, strength=5, skills={"brawl": 4})
    whole.start(foe, hero)
    whole.end_turns(foe, hero)
    whole.do("next_round")
    whole.do("brace", hero, MEI, willpower=True)
    whole.do("attack", foe, target=hero, weapon="unarmed", faces=[8] * 4)
    assert whole.track(hero) == "18P 2B"


def test_the_panel_says_how_many_dice_willpower_buys(whole):
    hero = opened(whole, 1, perception=2, intelligence=2, resolve=3)
    whole.start(hero, whole.person(npc=True))
    panel = whole.panel(MEI)
    assert panel.acting.willpower_dice == 5


def test_a_swift_action_moves_the_second_stage_to_another_attribute(whole):
    hero = opened(whole, 2, strength=3)
    whole.start(hero, whole.person(npc=True))
    whole.do("shift_gene_lock", hero, MEI, raised="dexterity")
    assert [scores.attribute_score(whole[hero], name) for name in ("strength", "dexterity")] == [3, 6]
    assert whole.play().fight.place_of(hero).spent == ("swift",)


def test_the_first_stage_has_no_attribute_to_move(whole):
    with refused("lock_raises_nothing"):
        whole.do("shift_gene_lock", opened(whole, 1), MEI, raised="dexterity")


def test_it_closes_by_itself_once_its_pain_would_be_catastrophic(whole):
    hero = opened(whole, 1, stamina=9, resolve=1, composure=2)
    for _ in range(11):
        whole.do("end_round", hero)
    assert whole[hero].lock
    whole.do("end_round", hero)
    assert whole[hero].lock is None


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("end_round", {}),
        ("recover", {"minutes": 15}),
        ("new_scene", {}),
        ("set_track", {"track": "20P"}),
        ("set_dead", {}),
    ],
)
def test_outside_a_fight_the_offer_passes_with_the_danger(whole, command, fields):
    hero = whole.person()
    whole.do("damage", hero, A=1)
    assert whole[hero].lock_stirs
    whole.do(command, hero, **fields)
    assert not whole[hero].lock_stirs


@pytest.mark.parametrize("ending", ["their turn ends", "the last foe falls", "they leave", "the fight ends"])
def test_in_a_fight_the_offer_passes_with_the_danger(whole, ending):
    hero, foe = whole.person(), whole.person(npc=True)
    whole.start(foe, hero)
    whole.do("damage", hero, A=1)
    whole.end_turns(foe)
    assert whole[hero].lock_stirs
    if ending == "their turn ends":
        whole.end_turns(hero)
    elif ending == "the last foe falls":
        whole.do("set_dead", foe)
    elif ending == "they leave":
        whole.do("leave", hero)
    else:
        whole.do("finish")
    assert not whole[hero].lock_stirs
