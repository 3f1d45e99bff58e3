import pytest

from rules.infinity import derived, pools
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
    assert (pool.size, pool.lost, pools.willpower(whole[hero]).value) == (4, 0, 9)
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
    assert (whole.balance(hero), whole.ailments(hero), derived.attribute(whole[hero], "stamina")) == (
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
    assert (whole.ailments(hero), derived.attribute(whole[hero], "stamina")) == ({"pain": 6}, 2)


def test_the_second_stage_raises_a_physical_attribute_until_the_fight_ends(whole):
    hero = whole.person(strength=3, sheet={"gene_lock": 1, "gene_practice": 9})
    whole.start(hero, whole.person(npc=True))
    whole.do("stir_gene_lock", hero)
    whole.do("open_gene_lock", hero, faces=[9, 9])
    assert (derived.attribute(whole[hero], "strength"), pools.pool_for(whole[hero], "strength", None).bonus) == (8, 3)
    whole.do("finish")
    assert (whole[hero].lock, whole[hero].sheet.gene_lock) == (None, 2)
