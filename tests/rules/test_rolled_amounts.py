from random import Random

import pytest
from pydantic import ValidationError

from rules import engine
from rules.dice.source import Dice
from rules.games.alpha.commands.gauges import Damage as AlphaDamage
from rules.games.infinity.commands.harm import Damage as InfinityDamage
from tests.rules.table import Table


def applied(table, commands):
    return engine.apply(table.game, table.world, commands, table.ruleset, Dice(Random(1)))


@pytest.mark.parametrize(
    ("system", "command", "field"), [("alpha", AlphaDamage, "amount"), ("infinity", InfinityDamage, "L")]
)
def test_dice_are_rolled_once_for_everyone_and_shown_only_with_an_open_sheet(system, command, field):
    table = Table(system)
    targets = [table.hero(npc=npc) if system == "alpha" else table.make({}, npc=npc) for npc in (True, False)]
    outcome = applied(table, [command(character=each, **{field: "２d2+1"}) for each in targets])
    assert len(outcome.dice) == 2
    (rolled,) = [event for event in outcome.events if event.code == "rolled"]
    assert rolled.readers == table[targets[1]].open_to

    by_number = applied(table, [command(character=each, **{field: rolled.values["total"]}) for each in targets])
    assert outcome.world.characters == by_number.world.characters != table.world.characters
    alone = applied(table, [command(character=targets[0], **{field: "2d2"})])
    assert alone.events[0].readers == ()


def test_a_roll_below_nothing_does_not_heal():
    table = Table("alpha")
    hero = table.hero()
    table.do("damage", hero, amount=3)
    before = table[hero]
    table.do("damage", hero, amount="1d2-9")
    assert table[hero] == before


@pytest.mark.parametrize("amount", ["-1", "fire", "2d6>7", "1d{PHY}", "x3 1d6", ""])
def test_what_is_neither_a_number_nor_plain_dice_is_refused(amount):
    with pytest.raises(ValidationError):
        AlphaDamage(character="a" * 12, amount=amount)


def test_a_pool_deals_its_successes():
    table = Table("infinity")
    target = table.make({})
    outcome = applied(table, [InfinityDamage(character=target, B="20a10")])
    assert outcome.result["through"] == outcome.events[0].values["total"] > 0
