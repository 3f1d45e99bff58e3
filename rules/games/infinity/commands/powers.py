"""This command uses a power.

A power is set against a DC, a save, or the target's defence. One of the last kind `strikes`: it works as an attack.
"""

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
from rules.games.infinity.checks import pool_odds, pool_rolls, pools
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.combat import actions, powers
from rules.games.infinity.combat.powers import Casting
from rules.games.infinity.derived import vitals
from rules.games.infinity.economy import costs
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import MOST_TARGETS, Holding, Power
from rules.games.infinity.sheet.traits import SAVES
from rules.games.infinity.shop import ownership
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS
from rules.tracker.commands.places import check_reach

TOUCH_RANGE = 1
"""A power with this range, in metres, reaches only as far as a melee attack."""


def _successes_needed(power: Power) -> int:
    """Returns the successes that the user must roll. A power that is saved against needs only one."""
    return power.dc if power.against == "dc" else 1


def _save_pool(power: Power, target: InfinityCharacter) -> Pool | None:
    """Returns the save that a target rolls against a power, or None if they get none."""
    if power.against == "reflex" and not vitals.is_conscious(target):
        # Someone who is unconscious cannot get out of the way.
        return None
    for save in SAVES:
        if power.against == save:
            return pools.save_for(target, save)
    return None


def _chance_to_beat_save(power: Power, pool: Pool | None, save: Pool) -> float | None:
    """Returns the chance that a power gets past a save, or None if there are too many dice to work it out."""
    if pool:
        return pool_odds.chance_to_beat(pool, save, by=1)
    chance_to_save = pool_odds.odds_of(save, power.dc).chance
    if chance_to_save is None:
        return None
    return 1 - chance_to_save


def _check_targets_outside_a_fight(play: InfinityPlay, power: Power, target_ids: list[str]) -> None:
    """Refuses to harm a character whom the sender does not control, or to reach a player character who is fighting.

    Players write their own powers, and outside a fight no turn order holds them back.
    """
    for target_id in target_ids:
        target = play[target_id]
        if play.by.controls(target):
            continue
        if power.harms:
            raise RuleError("harm_needs_the_gm", name=power.name)
        if target.encounter and not target.npc:
            raise RuleError("busy_fighting", character=target.name)


def _mark_used(play: InfinityPlay, user_id: str, power: Power) -> None:
    """Marks a power as used, if it works only once a scene, a day or a film. It refuses a second use."""
    if not power.once:
        return
    play.require_unless_forced(not power.used, "power_is_spent", name=power.name, span=WORDS[power.once])
    rows = list(play[user_id].sheet.powers)
    for index, row in enumerate(rows):
        if row is power:
            rows[index] = power.but(used=True)
    play.change_sheet(user_id, powers=tuple(rows))


def _use_source(play: InfinityPlay, user_id: str, source: Holding) -> None:
    """Uses the holding that a power came with. It must be worn, and a consumable one loses one of its count."""
    play.require_unless_forced(source.worn, "not_worn", name=source.name)
    if not source.consumable:
        return
    play.require_unless_forced(source.count, "none_left", name=source.name)
    holdings = list(play[user_id].sheet.holdings)
    for index, holding in enumerate(holdings):
        if holding is source:
            holdings[index] = source.but(count=max(0, source.count - 1))
    play.change_sheet(user_id, holdings=tuple(holdings))


class UsePower(CharacterCommand, Rolls):
    """Uses a power: takes its action, rolls it, applies it to each target and pays its cost.

    `faces` are the user's own dice. The server rolls the targets' saves.
    """

    type: Literal["use_power"] = "use_power"
    power: Key
    targets: tuple[CharacterId, ...] = Field((), max_length=MOST_TARGETS)
    willpower: bool = Field(False, description="Spends one willpower for more dice.")
    modifier: Score = 0

    def _find_power(self, play: InfinityPlay) -> Power:
        powers_by_id = {power.id or "": power for power in play[self.character].sheet.powers}
        return pick(powers_by_id, self.power, "power")

    def _checked_target_ids(self, play: InfinityPlay, power: Power) -> list[str]:
        """Returns each target once, or the user if the power has no targets.

        If the user is in a fight, every target must be in it, and it becomes the fight that `play` works on.
        """
        target_ids = list(dict.fromkeys(self.targets))
        if power.most_targets and not target_ids:
            raise InvalidError("pick_a_target", field="targets")
        play.require_unless_forced(
            len(target_ids) <= power.most_targets, "too_many_targets", name=power.name, most=power.most_targets
        )
        if power.strikes and self.character in target_ids:
            raise RuleError("attack_self")
        if power.strikes and len(target_ids) > 1:
            raise RuleError("one_target_at_a_time")

        encounter_id = play[self.character].encounter
        if encounter_id:
            play.encounter_id = encounter_id
            for target_id in target_ids:
                # These refuse a target who is hidden in this fight, and one who is not in it.
                play.check_known(target_id)
                actions.combatant_of(play, target_id)
        elif power.strikes:
            raise RuleError("power_needs_a_fight", name=power.name)
        else:
            _check_targets_outside_a_fight(play, power, target_ids)
        return target_ids or [self.character]

    def _check_in_range(self, play: InfinityPlay, power: Power, target_id: str) -> None:
        """Refuses a target that the board puts out of range. With no board, only a touch in a fight is checked."""
        targeting.check_no_obstacle(play, powers.obstacle(play, self.character, target_id, power))
        if power.range == TOUCH_RANGE and play.encounter_id and not targeting.aim(play, self.character, target_id):
            check_reach(play, self.character, target_id)

    def _modifier_term(self) -> Term:
        return Term(label=WORDS["modifier"], value=self.modifier)

    def _as_attack(self, play: InfinityPlay, power: Power, target_id: str) -> Casting:
        return Casting.of(play, self.character, target_id, power, (self._modifier_term(),), self.willpower)

    def _user_pool(self, play: InfinityPlay, power: Power) -> Pool | None:
        """Returns the pool that the user rolls, or None for a power that has no roll."""
        user = play[self.character]
        pool = powers.pool_of(user, power)
        if pool is None:
            return None
        return pools.with_willpower(user, pool.plus(self._modifier_term()), self.willpower)

    def _roll_and_apply(self, play: InfinityPlay, power: Power, target_ids: list[str]) -> None:
        """Resolves a power that is not an attack. The user rolls once, and each target's save takes successes off."""
        pool = self._user_pool(play, power)
        needed = _successes_needed(power)
        if pool:
            successes = pool_rolls.roll_check(play, self.character, pool, power.name, needed)
        else:
            play.emit("used_power", character=play[self.character], name=power.name)
            # A power that has no roll counts its DC as its successes.
            successes = power.dc
        if successes < needed:
            return

        for target_id in target_ids:
            save = _save_pool(power, play[target_id])
            saved = pool_rolls.roll_against(play, target_id, save) if save else 0
            if successes > saved:
                powers.apply(play, self.character, target_id, power, successes - saved, saved)
            else:
                play.emit("shrugged_off", character=play[target_id], name=power.name)

    def _pay(self, play: InfinityPlay, power: Power) -> None:
        """Pays the power's energy and willpower. Willpower for more dice is spent only if there was a roll."""
        costs.pay_for(play, self.character, power)
        willpower_cost = power.willpower_cost
        has_roll = power.strikes or power.attribute is not None
        if self.willpower and has_roll:
            willpower_cost += 1
        if willpower_cost:
            costs.change_willpower(play, self.character, -willpower_cost)

    def run(self, play: InfinityPlay) -> None:
        power = self._find_power(play)
        target_ids = self._checked_target_ids(play, power)
        for target_id in target_ids:
            self._check_in_range(play, power, target_id)
        if not actions.spend_if_fighting(play, self.character, power.takes):
            # The user was reeling, and fainted.
            return

        source = ownership.source_of(play[self.character].sheet, power)
        _mark_used(play, self.character, power)
        if source:
            _use_source(play, self.character, source)
        if power.strikes:
            self._as_attack(play, power, target_ids[0]).resolve()
        else:
            self._roll_and_apply(play, power, target_ids)
        self._pay(play, power)

    def preview(self, play: InfinityPlay) -> Odds:
        """Shows the odds against the first target."""
        power = self._find_power(play)
        target_id = self._checked_target_ids(play, power)[0]
        if power.strikes:
            return self._as_attack(play, power, target_id).odds()

        pool = self._user_pool(play, power)
        dice = f"{pool.size} DP =" if pool else ""
        terms = pool.terms if pool else ()
        obstacle = powers.obstacle(play, self.character, target_id, power)
        if obstacle:
            return Odds(dice=dice, terms=terms, caption=targeting.describe_obstacle(play, obstacle))

        save = _save_pool(power, play[target_id])
        if save is None:
            if pool is None:
                return Odds(dice="", terms=(), chance=1, caption=WORDS["no_roll"])
            return pool_odds.odds_of(pool, _successes_needed(power))

        caption = phrase(WORDS["saved_against"], save=save.name)
        if not play.by.reads(play[target_id]):
            # A chance would give the target's save away.
            return Odds(dice=dice, terms=terms, caption=caption)
        return Odds(dice=dice, terms=terms, chance=_chance_to_beat_save(power, pool, save), caption=caption)
