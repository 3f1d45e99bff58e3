import pytest

from tests.rules.table import JUN, MEI, Table, refused


@pytest.fixture
def duel(table):
    """Mei's character (attack +5) before a foe (AGI bonus 4), at the stance step."""
    pair = table.hero(MEI), table.hero(npc=True)
    table.start(*pair)
    return pair


def arm(table, character, template):
    return table.do("add_row", character, rows="weapons", template=template)["row"]


def test_stances_are_declared_by_foresight_and_on_a_tie_the_later_in_initiative_first(table):
    a, b, c = table.hero(INS=16), table.hero(INS=16), table.hero(INS=20)
    table.start(c, a, b)
    assert table.view().to_declare == (b, a, c)
    table.do("edit", c, sheet={"foresight": "RSN"})
    assert table.view().due == c


def test_a_queued_stance_is_declared_when_due_and_not_before(table):
    a, b, c = table.hero(MEI, INS=10), table.hero(JUN, INS=12), table.hero(INS=20)
    table.start(a, b, c)
    before = table.view(MEI)
    table.do("queue_stance", b, by=JUN, stance="guard")
    assert table.view(MEI) == before
    table.do("declare", a, by=MEI, stance="steady")
    assert table.view().to_declare == (c,)


def test_nobody_can_queue_for_anothers_character(table, duel):
    with refused("not_yours"):
        table.do("queue_stance", by=MEI, characters=duel, stance="guard")


def test_the_last_rounds_declaration_can_be_repeated_whole(table, duel):
    a, b = duel
    table.do("declare", a, stance="guard", movement="other", speed=40, locations=["legs"])
    table.declare()
    table.end_turns(a, b)
    table.do("next_round")
    table.do("declare_again", a)
    assert a in table.view().to_declare
    table.do("declare", b, stance="steady")
    assert table.panel().acting.speed == 40


def test_a_stance_can_restrict_movement(table, duel):
    with refused("careful_only"):
        table.do("declare", duel[0], stance="aim", movement="full")
    table.declare({duel[0]: "aim"})
    assert table.panel().acting.speed == 3


@pytest.mark.parametrize(
    ("declared", "median", "location", "damage", "wounds"),
    [
        ({}, 9, None, 0, []),
        ({}, 13, "torso", 3, []),
        ({}, 14, "legs", 3, ["Leg wound"]),
        ({}, 16, "arms", 3, ["Arm wound"]),
        ({}, 19, "head", 8, []),
        ({"locations": ["legs", "head"]}, 20, "legs", 3, ["Leg wound"]),
        ({"locations": ["head"]}, 18, "torso", 3, []),
        ({"stance": "aim"}, 17, "head", 8, []),
        ({"stance": "assault"}, 8, "torso", 3, []),
        ({"stance": "guard"}, 12, None, 0, []),
    ],
)
def test_an_attack_resolves_to_location_damage_and_effect(table, duel, declared, median, location, damage, wounds):
    a, b = duel
    table.do("add_row", b, rows="armour", template="vest")
    table.do("declare", a, **{"stance": "steady", **declared})
    table.declare()
    result = table.do("attack", a, target=b, damage="1d6", faces=[1, median, 20, 5])
    assert (result["location"], result["damage"], table.effects(b)) == (location, damage, wounds)
    assert table.derived(b).hp.current == 18 - damage


def test_an_attack_takes_its_own_modifiers_and_not_its_stats(table, duel):
    a, b = duel
    table.declare()
    table.do("add_effect", a, name="x", modifiers={"PHY": 50, "attack": 1})
    table.do("add_effect", b, name="y", modifiers={"AGI": 50, "incoming_attack": 2})
    assert table.do("attack", a, target=b, damage="0", faces=[10] * 3)["total"] == 14


def test_a_player_learns_neither_the_total_nor_the_odds_against_a_closed_sheet(table, duel):
    a, b = duel
    table.declare()
    assert table.preview("attack", a, by=MEI, target=b).chance is None
    assert table.do("attack", a, by=MEI, target=b, damage="1", faces=[10] * 3)["total"] is None
    table.do("expose", b, exposure="open")
    assert table.preview("attack", a, by=MEI, target=b).chance == 4598 / 8000


@pytest.mark.parametrize("median", [1, 20])
def test_a_refusal_of_real_dice_does_not_tell_a_player_whether_they_would_hit(table, duel, median):
    a, b = duel
    table.declare()
    for damage_faces, code in (([7, 1], "impossible_face"), ([1], "too_few_faces"), ([1, 1, 1], "too_many_faces")):
        with refused(code):
            table.do("attack", a, by=MEI, target=b, damage="2d6", faces=[median] * 3 + damage_faces)
    assert table.do("attack", a, by=MEI, target=b, damage="(2d6+1)*2", faces=[median] * 3)["success"] == (median == 20)


@pytest.mark.parametrize("modifier", [-1, 0, 1])
def test_a_refusal_of_real_dice_does_not_tell_a_player_of_a_tie(table, duel, modifier):
    a, b = duel
    with refused("too_many_faces"):
        table.do("opposed", a, by=MEI, stat="PHY", modifier=modifier, opponent=b, opponent_stat="PHY", faces=[10] * 7)


def test_only_the_gm_may_decide_a_hit_and_the_log_says_so(table, duel):
    a, b = duel
    table.declare()
    attack = {"target": b, "damage": "2", "faces": [1] * 3, "hit": True, "location": "head"}
    with refused("gm_only"):
        table.do("attack", a, by=MEI, **attack)
    assert table.do("attack", a, **attack)["damage"] == 4
    assert "overridden" in table.codes


def test_a_gun_runs_empty_and_reloading_takes_its_action(table, duel):
    a, b = duel
    gun = arm(table, a, "harpoon")
    table.do("add_effect", a, name="haste", adjust={"main_actions": 1})
    table.declare()
    table.do("attack", a, target=b, weapon=gun, faces=[1] * 3)
    with refused("unloaded"):
        table.do("attack", a, target=b, weapon=gun)
    table.do("reload", a, weapon=gun)
    with refused("no_action"):
        table.do("attack", a, target=b, weapon=gun)


def test_a_weapons_trigger_leaves_an_effect_that_fires_at_the_victims_place(table, duel):
    a, b = duel
    table.declare()
    table.do("attack", a, target=b, weapon=arm(table, a, "saw"), faces=[16, 16, 16, 1])
    table.end_turns(a)
    assert (table.effects(b), table.derived(b).hp.current) == (["Arm wound", "Bleeding"], 14)


def test_a_turn_has_one_minor_action_and_any_number_of_brief_ones(table, duel):
    a, b = duel
    table.declare()
    for kind in ("minor", "brief", "brief"):
        table.do("act", a, kind=kind)
    table.do("act", b, kind="reaction")
    for character, kind, code in (
        (a, "minor", "no_action"),
        (a, "reaction", "not_a_reaction"),
        (b, "brief", "not_active"),
    ):
        with refused(code):
            table.do("act", character, kind=kind)


def test_dash_trades_the_main_action_for_a_second_move(table, duel):
    table.declare({duel[0]: "dash"})
    assert (table.panel().acting.main, table.panel().acting.move) == (0, 2)


def test_melee_does_not_reach_another_zone(table, duel):
    a, b = duel
    table.do("set_scene", zones=["roof", "yard"])
    table.do("set_zone", a, zone="roof")
    table.do("set_zone", b, zone="yard")
    table.declare()
    with refused("out_of_reach"):
        table.do("attack", a, target=b)
    table.do("move", a, zone="yard")
    assert "success" in table.do("attack", a, target=b)


@pytest.mark.parametrize(
    ("movement", "stay", "offered"), [("full", False, ["opportunity"]), ("careful", False, []), ("full", True, [])]
)
def test_leaving_an_engagement_at_full_speed_offers_an_opportunity_attack(table, duel, movement, stay, offered):
    a, b = duel
    table.do("declare", b, stance="steady", movement=movement)
    table.declare()
    table.do("attack", a, target=b, faces=[1] * 3)
    table.end_turns(a)
    table.do("move", b, stay=stay)
    assert [offer.kind for offer in table.panel(MEI).offers] == offered
    assert table.panel(JUN).offers == ()


def test_overwatch_gets_one_shot_and_play_does_not_wait_for_it(table, duel):
    a, b = duel
    gun = arm(table, a, "revolver")
    table.declare({a: "overwatch", b: "dash"})
    table.end_turns(a)
    table.do("move", b)
    table.do("move", b)
    table.end_turns(b)
    shot = {"by": MEI, "kind": "overwatch", "target": b, "weapon": gun}
    assert table.do("react", a, **shot, faces=[12, 12, 12, 3])["damage"] == 4
    with refused("offer_gone"):
        table.do("react", a, **shot)


def test_a_hidden_foes_move_offers_players_nothing(table):
    a, b = table.hero(MEI), table.hero(npc=True)
    arm(table, a, "revolver")
    table.start(b, a, hidden=[b])
    table.declare({a: "overwatch"})
    table.do("move", b)
    assert table.panel(MEI).offers == ()


@pytest.mark.parametrize(("house_rule", "skipped"), [(True, True), (False, False)])
def test_an_npc_at_zero_hp_is_skipped_by_house_rule(house_rule, skipped):
    table = Table(npcs_drop_at_zero=house_rule)
    a, b = table.hero(), table.hero(npc=True)
    table.start(a, b)
    table.declare()
    table.do("damage", a, amount=99)
    table.do("damage", b, amount=99)
    table.end_turns(a)
    assert table.view().active == (None if skipped else b)


def test_wrap_up_sums_up_the_fight(table, duel):
    a, b = duel
    table.declare()
    table.do("attack", a, target=b, damage="4", faces=[12] * 3)
    table.do("finish")
    ours, theirs = (row.tally for row in table.view().combatants)
    assert (ours.attacks, ours.hits, ours.dealt, theirs.taken) == (1, 1, 4, 4)
    assert table.view(MEI).combatants[1].tally is None


def test_initiative_is_the_median_and_the_bonus_and_a_stance_may_be_declared_early():
    table = Table(stances={"aim": {"fixed_locations": True}})
    keen, dull = table.hero(AGI=17, INS=20), table.hero(INS=5)
    table.prepare(keen, dull)
    assert table.do("initiative", keen, faces=[1, 9, 20])["total"] == 14
    table.do("start")
    with refused("fixed_locations"):
        table.do("declare", keen, stance="aim", locations=["legs"])
    table.do("declare", keen, stance="aim")
    assert table.view().to_declare == (dull,)


def test_each_target_has_odds_for_each_weapon_and_they_are_the_attacks_own(table, duel):
    hero, foe = duel
    sabre, knife = arm(table, hero, "sabre"), arm(table, hero, "knife")
    table.declare({foe: "guard"})
    chances = table.panel().acting.chances[foe]
    for weapon in (sabre, knife, "unarmed"):
        assert chances[weapon] == table.preview("attack", hero, target=foe, weapon=weapon).chance
    assert (chances[sabre], chances[knife]) == (2816 / 8000, 2254 / 8000)


def test_a_player_gets_no_odds_for_any_weapon_against_a_closed_sheet(table, duel):
    table.declare()
    assert table.panel(MEI).acting.chances == {}


def test_a_hit_location_has_one_place_in_the_order_but_the_torso_may_fill_the_rest(table, duel):
    with refused("location_twice"):
        table.do("declare", duel[0], stance="steady", locations=["head", "head", "legs"])
    table.do("declare", duel[0], stance="steady", locations=["legs", "torso", "torso"])
    assert table.play().fight.find(duel[0]).declared.locations == ("legs", "torso")


@pytest.mark.parametrize(("weapon", "fired", "warned"), [("sabre", 0, True), ("rifle", 3, True), ("rifle", 2, False)])
def test_overwatch_without_a_loaded_gun_warns_its_player_alone(table, duel, weapon, fired, warned):
    table.do("add_row", duel[0], rows="weapons", template=weapon, values={"fired": fired})
    assert table.panel(MEI).declaring.declarers[0].can_shoot is not warned
    table.do("declare", duel[0], by=MEI, stance="overwatch")
    assert ("no loaded ranged weapon" in " ".join(table.sentences(MEI))) is warned
    assert "no loaded ranged weapon" not in " ".join(table.sentences(JUN))


def test_the_stance_form_gives_the_speed_and_thresholds_that_the_rules_will_use(table, duel):
    hero, _ = duel
    table.do("add_effect", hero, name="mired", adjust={"MOV": -40})
    panel = table.panel(MEI)
    declaring = panel.declaring
    aim = next(stance for stance in panel.choices.stances if stance.id == "aim")
    assert [location.threshold for location in aim.thresholds] == [17, 14, 12]
    table.declare()
    assert declaring.declarers[0].MOV == table.panel().acting.speed == 0


def test_no_stance_offer_or_counted_effect_reaches_the_next_fight(table, duel):
    hero, foe = duel
    arm(table, hero, "rifle")
    table.declare({hero: "overwatch"})
    table.do("add_effect", hero, name="haste", adjust={"main_actions": 1}, until={"round_end": 3})
    table.do("queue_stance", hero, stance="dash")
    table.end_turns(hero)
    table.do("move", foe)
    assert len(table.panel().offers) == 1
    table.do("finish")
    table.do("close")
    table.start(hero, foe)
    assert set(table.view().to_declare) == {hero, foe}
    table.declare()
    panel = table.panel()
    assert (panel.offers, panel.acting.main, panel.acting.move, table.effects(hero)) == ((), 1, 1, [])
