"""Using a power."""

from typing import Literal

from pydantic import Field

from rules.board import targeting
from rules.core.base import Key, Score
from rules.core.commands.base import CharacterCommand, Rolls
from rules.core.effects import Term
from rules.core.mentions import CharacterId
from rules.core.ruleset import pick
from rules.core.text import phrase
from rules.dice.odds import Odds
from rules.errors import InvalidError, RuleError
from rules.games.infinity import actions, costs, derived, pools, powers
from rules.games.infinity.pool_rolls import roll_against, roll_check
from rules.games.infinity.pools import Pool
from rules.games.infinity.powers import Casting
from rules.games.infinity.sheet import MOST_TARGETS, Power
from rules.games.infinity.shop import ownership
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import SAVES, WORDS
from rules.tracker.commands.places import check_reach


class UsePower(CharacterCommand, Rolls):
    """Takes a power's action and cost, rolls it, and does what it says to each target. `faces` are the user's own."""

    type: Literal["use_power"] = "use_power"
    power: Key
    targets: tuple[CharacterId, ...] = Field((), max_length=MOST_TARGETS)
    willpower: bool = Field(False, description="Spends one for more dice.")
    modifier: Score = 0

    def saved(self, play: InfinityPlay) -> Power:
        return pick({each.id or "": each for each in play[self.character].sheet.powers}, self.power, "power")

    def aimed_at(self, play: InfinityPlay, power: Power) -> list[str]:
        """In a fight, only those who are in it."""
        targets, most = list(dict.fromkeys(self.targets)), power.most_targets
        if most and not targets:
            raise InvalidError("pick_a_target", field="targets")
        play.limit(len(targets) <= most, "too_many_targets", name=power.name, most=most)
        if power.strikes and (len(targets) > 1 or self.character in targets):
            raise RuleError("attack_self" if self.character in targets else "one_target_at_a_time")
        if fight := play[self.character].encounter:
            play.encounter_id = fight
            for target in targets:
                play.check_known(target)
                actions.entry(play, target)
        elif power.strikes:
            raise RuleError("power_needs_a_fight", name=power.name)
        else:
            self._check_outside_a_fight(play, power, targets)
        return targets or [self.character]

    def _check_outside_a_fight(self, play: InfinityPlay, power: Power, targets: list[str]) -> None:
        """Players write their own powers, and here no turn order holds them back."""
        for target in (play[each] for each in targets if not play.by.controls(play[each])):
            if power.harms:
                raise RuleError("harm_needs_the_gm", name=power.name)
            if target.encounter and not target.npc:
                raise RuleError("busy_fighting", character=target.name)

    def casting(self, play: InfinityPlay, power: Power, target: str) -> Casting:
        modifier = Term(label=WORDS["modifier"], value=self.modifier)
        return Casting.of(play, self.character, target, power, (modifier,), self.willpower)

    def pool(self, play: InfinityPlay, power: Power) -> Pool | None:
        user = play[self.character]
        pool = powers.pool_of(user, power)
        if pool is None:
            return None
        return pools.with_willpower(user, pool.plus(Term(label=WORDS["modifier"], value=self.modifier)), self.willpower)

    def _save(self, play: InfinityPlay, power: Power, target: str) -> Pool | None:
        """Someone unconscious cannot get out of the way, so they have no reflex save."""
        if power.against == "reflex" and not derived.is_conscious(play[target]):
            return None
        return next((pools.save_for(play[target], save) for save in SAVES if save == power.against), None)

    def _resolve(self, play: InfinityPlay, power: Power, targets: list[str]) -> None:
        """A power that is saved against needs only one success of its own. Without a roll, it has its DC."""
        pool, needed = self.pool(play, power), power.dc if power.against == "dc" else 1
        if pool:
            successes = roll_check(play, self.character, pool, power.name, needed)
        else:
            play.emit("used_power", character=play[self.character], name=power.name)
            successes = power.dc
        for target in targets if successes >= needed else ():
            save = self._save(play, power, target)
            saved = roll_against(play, target, save) if save else 0
            if successes > saved:
                powers.apply(play, self.character, target, power, successes - saved, saved)
            else:
                play.emit("shrugged_off", character=play[target], name=power.name)

    def _use_up(self, play: InfinityPlay, power: Power) -> None:
        sheet = play[self.character].sheet
        source = ownership.source_of(sheet, power)
        if power.once:
            play.limit(not power.used, "power_is_spent", name=power.name, span=WORDS[power.once])
            play.change_sheet(
                self.character, powers=tuple(row.but(used=True) if row is power else row for row in sheet.powers)
            )
        if source:
            play.limit(source.worn, "not_worn", name=source.name)
        if source and source.consumable:
            play.limit(source.count, "none_left", name=source.name)
            left = source.but(count=max(0, source.count - 1))
            play.change_sheet(self.character, holdings=tuple(left if row is source else row for row in sheet.holdings))

    def run(self, play: InfinityPlay) -> None:
        power = self.saved(play)
        targets = self.aimed_at(play, power)
        for target in targets:
            targeting.check(play, powers.obstacle(play, self.character, target, power))
            if power.range == 1 and play.encounter_id and not targeting.aim(play, self.character, target):
                check_reach(play, self.character, target)
        if not actions.take(play, self.character, power.takes):
            return
        self._use_up(play, power)
        if power.strikes:
            self.casting(play, power, targets[0]).resolve()
        else:
            self._resolve(play, power, targets)
        costs.pay_for(play, self.character, power)
        if willpower := power.willpower_cost + (self.willpower and (power.strikes or power.attribute is not None)):
            costs.change_willpower(play, self.character, -willpower)

    def preview(self, play: InfinityPlay) -> Odds:
        """Against the first of several targets."""
        power = self.saved(play)
        target = self.aimed_at(play, power)[0]
        if power.strikes:
            return self.casting(play, power, target).odds()
        pool, save = self.pool(play, power), self._save(play, power, target)
        dice, terms = (f"{pool.size} DP =", pool.terms) if pool else ("", ())
        if in_the_way := powers.obstacle(play, self.character, target, power):
            return Odds(dice=dice, terms=terms, caption=targeting.in_words(play, in_the_way))
        if save is None:
            needed = power.dc if power.against == "dc" else 1
            return pools.odds(pool, needed) if pool else Odds(dice="", terms=(), chance=1, caption=WORDS["no_roll"])
        caption = phrase(WORDS["saved_against"], save=save.name)
        if not play.by.reads(play[target]):
            return Odds(dice=dice, terms=terms, caption=caption)
        if pool:
            chance = pools.chance_to_beat(pool, save, by=1)
        else:
            saves = pools.odds(save, power.dc).chance
            chance = None if saves is None else 1 - saves
        return Odds(dice=dice, terms=terms, chance=chance, caption=caption)
