import pytest

from rules.games.infinity.checks import pools
from rules.games.infinity.derived import scores
from tests.rules.table import JUN, MEI, refused

ROLLED = {"attribute": "presence", "skill": "occult"}


@pytest.fixture
def caster(whole):
    """A pool of 4, with 6 mana."""

    def make(**power):
        sheet = {"powers": [{"id": "p", "name": "咒", **power}], "energies": [{"id": "m", "name": "魔力", "bonus": 6}]}
        return whole.person(by=MEI, presence=3, skills={"occult": 1}, sheet=sheet)

    return make


def mana(table, character):
    return table.derived(character).energies["m"].current


def test_a_power_takes_its_action_and_its_cost_from_the_pool_of_that_name(whole, caster):
    hero = caster(action="standard", cost=4, pool="魔力", willpower_cost=1)
    whole.start(hero, whole.person(npc=True))
    whole.do("use_power", hero, MEI, power="p")
    assert (mana(whole, hero), whole.derived(hero).willpower.current) == (2, 1)
    assert whole.play().fight.place_of(hero).spent == ("standard",)


def test_without_enough_in_the_pool_nothing_happens(whole, caster):
    hero = caster(cost=7, pool="魔力", heals="L", amount=1)
    with refused("no_energy"):
        whole.do("use_power", hero, MEI, power="p")


def test_against_a_defence_it_is_an_attack_whose_potency_adds_dice(whole, caster):
    hero, foe = caster(**ROLLED, potency=2, against="defence", deals="L"), whole.person(npc=True)
    whole.start(hero, foe)
    assert sum(term.value for term in whole.preview("use_power", hero, power="p", targets=[foe]).terms) == 6
    whole.do("use_power", hero, power="p", targets=[foe], faces=[8, 8, 8, 8, 2, 2])
    assert whole.track(foe) == "16P 4L"


def test_attribute_skill_and_potency_cap_its_damage_and_its_condition(whole, caster):
    hero = caster(**ROLLED, potency=2, against="defence", deals="L", condition="burning")
    foe = whole.person(npc=True)
    whole.start(hero, foe)
    whole.do("use_power", hero, power="p", targets=[foe], modifier=4, faces=[8] * 10)
    assert (whole.track(foe), whole.ailments(foe)) == ("14P 6L", {"burning": 6})


def test_each_target_saves_for_itself_and_takes_the_net_successes(whole, caster):
    hero = caster(**ROLLED, against="will_save", targets=2, condition="fear")
    weak, strong = whole.person(npc=True, resolve=0, composure=0), whole.person(npc=True, resolve=40)
    whole.do("use_power", hero, power="p", targets=[weak, strong], faces=[8, 9, 8, 2])
    assert (whole.ailments(weak), whole.ailments(strong), whole.codes[-1]) == ({"fear": 3}, {}, "shrugged_off")


def test_the_odds_against_a_save_are_what_happens(whole, caster):
    hero, foe = caster(**ROLLED, against="fortitude", deals="B"), whole.person(npc=True, stamina=3)
    chance, before, hits = whole.preview("use_power", hero, power="p", targets=[foe]).chance, whole.world, 0
    for _ in range(600):
        whole.world = before
        whole.do("use_power", hero, power="p", targets=[foe])
        hits += whole.track(foe) != "20P"
    assert hits / 600 == pytest.approx(chance, abs=0.06)


def test_a_player_gets_no_odds_against_a_foes_save(whole, caster):
    hero, foe = caster(**ROLLED, against="reflex", deals="B"), whole.person(npc=True)
    whole.start(hero, foe)
    assert whole.preview("use_power", hero, MEI, power="p", targets=[foe]).chance is None


def test_a_hidden_foe_is_no_target(whole, caster):
    hero, foe = caster(**ROLLED, against="reflex", deals="B"), whole.person(npc=True)
    whole.start(hero, foe, hidden=[foe])
    with refused("not_found"):
        whole.do("use_power", hero, MEI, power="p", targets=[foe])


def test_healing_mends_the_worst_that_it_can_first(whole, caster):
    hero, friend = caster(**ROLLED, targets=1, heals="L"), whole.person("13P 2B 2L 3A")
    whole.do("use_power", hero, MEI, power="p", targets=[friend], faces=[8, 8, 8, 1])
    assert whole.track(friend) == "16P 1B 3A"


def test_a_failed_roll_still_costs(whole, caster):
    hero = caster(**ROLLED, dc=2, cost=1, any_pool=True, effect={"name": "光"})
    whole.do("use_power", hero, MEI, power="p", willpower=True, faces=[8, 1, 1, 1, 1, 1, 1])
    assert (whole.effects(hero), mana(whole, hero), whole.derived(hero).willpower.current) == ([], 5, 1)


def test_an_effect_lasts_for_each_success_and_does_not_stack_with_itself(whole, caster):
    effect = {"name": "勁", "adjust": {"strength": 2}, "until": {"round_end": 1}}
    hero = caster(**ROLLED, effect=effect, per_success=True)
    for _ in range(2):
        whole.do("use_power", hero, power="p", faces=[8, 8, 1, 1])
    strengths = []
    for _ in range(3):
        strengths.append(scores.attribute_score(whole[hero], "strength"))
        whole.do("end_round", hero)
    assert strengths == [3, 3, 1]


@pytest.mark.parametrize(("targets", "code"), [(0, "pick_a_target"), (3, "too_many_targets")])
def test_the_number_of_targets_is_checked(whole, caster, targets, code):
    hero = caster(targets=2, heals="B")
    with refused(code):
        whole.do("use_power", hero, MEI, power="p", targets=[whole.person() for _ in range(targets)])


def test_once_in_a_film_is_renewed_by_the_return(whole, caster):
    hero = caster(once="a_film")
    whole.do("begin_film", title="霧港")
    whole.do("use_power", hero, MEI, power="p")
    with refused("power_is_spent"):
        whole.do("use_power", hero, MEI, power="p")
    whole.do("return_home")
    assert not whole[hero].sheet.powers[0].used


def test_a_consumable_runs_out(whole):
    hero = whole.person("10P 10L")
    tier = {"price": "0", "powers": [{"name": "喝", "heals": "L", "amount": 3}]}
    potion = whole.stock({"name": "藥", "consumable": True, "tiers": [tier]})
    for _ in range(2):
        whole.do("buy_entry", hero, entry=potion)
    for _ in range(2):
        whole.do("use_power", hero, power=whole.row(hero, "powers", "喝").id)
    with refused("none_left"):
        whole.do("use_power", hero, power=whole.row(hero, "powers", "喝").id)
    assert whole.track(hero) == "16P 4L"


def test_an_effect_grants_successes_and_an_again_threshold_and_can_be_edited(whole):
    hero = whole.person(skills={"stealth": 1})
    whole.do("add_effect", hero, name="影", successes={"stealth": 1}, again_on={"dexterity": 9})
    pool = pools.pool_for(whole[hero], "dexterity", "stealth")
    assert (pool.bonus, pool.again) == (1, 9)
    whole.do("edit_effect", hero, effect=whole[hero].effects[0].id, values={"name": "夜", "successes": {"stealth": 3}})
    assert (whole.effects(hero), pools.pool_for(whole[hero], "dexterity", "stealth").bonus) == (["夜"], 3)


@pytest.mark.parametrize(
    "does", [{"deals": "A", "amount": 99}, {"condition": "fear"}, {"effect": {"name": "咒", "adjust": {"stamina": -9}}}]
)
def test_outside_a_fight_only_the_gm_turns_a_power_on_another(whole, caster, does):
    hero, other = caster(targets=1, **does), whole.person(by=JUN)
    with refused("harm_needs_the_gm"):
        whole.do("use_power", hero, MEI, power="p", targets=[other])
    whole.do("use_power", hero, power="p", targets=[other])


def test_a_fight_is_not_reached_from_outside(whole, caster):
    hero, other = caster(targets=1, heals="L"), whole.person("18P 2L", by=JUN)
    whole.start(other, whole.person(npc=True))
    with refused("busy_fighting"):
        whole.do("use_power", hero, MEI, power="p", targets=[other])


def test_a_buff_does_not_lift_an_unseen_effect_of_its_name(whole, caster):
    hero, other = caster(targets=1, effect={"name": "印記"}), whole.person(by=JUN)
    whole.do("add_effect", other, name="印記", public=False)
    for _ in range(2):
        whole.do("use_power", hero, MEI, power="p", targets=[other])
    assert [each.public for each in whole[other].effects] == [False, True]


def test_one_with_targets_and_no_stated_action_is_a_standard_action(whole, caster):
    hero, foe = caster(targets=1, deals="L", amount=1), whole.person(npc=True)
    whole.start(hero, foe)
    whole.do("use_power", hero, MEI, power="p", targets=[foe])
    assert whole.play().fight.place_of(hero).spent == ("standard",)


def test_a_condition_that_met_no_save_is_resisted(whole, caster):
    hero = caster(targets=1, condition="fear", amount=1)
    brave = whole.person(npc=True, resolve=40, composure=40)
    whole.do("use_power", hero, power="p", targets=[brave])
    assert whole.ailments(brave) == {}
