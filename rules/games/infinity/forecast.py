"""無限恐怖 in a forecast: the best weapon that costs no energy, no willpower, and out once unconscious."""

from collections.abc import Sequence

from rules.core.effects import Term
from rules.games.infinity import conditions, derived, health
from rules.games.infinity.attack import Strike, cap, dealt
from rules.games.infinity.chapters import ailments
from rules.games.infinity.conditions import BLEEDING
from rules.games.infinity.defence import successes_left
from rules.games.infinity.pools import Pool, pool_for
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet import InfinityCharacter, Rider, Weapon
from rules.games.infinity.state import InfinityEncounter
from rules.games.infinity.traits import WORDS
from rules.games.infinity.wounds import Track
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.forecast.skirmish import Fighter, Skirmish, State


class ForecastStrike(Strike):
    """An attack in a forecast, which knows no distances."""

    def is_point_blank(self) -> bool:
        return False


class InfinityFighter(Fighter[InfinityCharacter]):
    flat_footed = True
    parried = 0
    attacks_suffered = 0
    status = "ok"


class InfinitySkirmish(Skirmish[InfinityFighter]):
    play: QuietPlay[InfinityCharacter, InfinityRuleset, InfinityEncounter]

    def muster(self, state: State[InfinityCharacter], side: str) -> InfinityFighter:
        return InfinityFighter(state, side)

    def settle(self, fighter: InfinityFighter) -> None:
        fighter.status = self.ask(fighter, "status", lambda: derived.status(fighter.state.character))
        fighter.down = not self.ask(
            fighter, "up", lambda: derived.is_conscious(fighter.state.character.but(awake=False))
        )

    def end_round(self, fighter: InfinityFighter) -> None:
        fighter.attacks_suffered = 0
        if fighter.state.character.boons or fighter.state.character.sheet.conditions:
            self.change(fighter, "end_round", lambda: health.end_round(self.play, fighter.id))

    def take_turn(self, fighter: InfinityFighter, everyone: Sequence[InfinityFighter]) -> None:
        fighter.flat_footed, fighter.parried = False, 0
        # The fallen stay down unless something heals them, so only then is it worth following them further.
        afflicted = fighter.state.character.sheet.conditions and (fighter.state.character.boons or not fighter.down)
        if afflicted:
            self._clot(fighter)
        target = self.target(fighter, everyone) if self._may_attack(fighter) else None
        if target and self._stays_up(fighter):
            self._attack(fighter, target)
        if afflicted:
            self.change(fighter, "conditions", lambda: health.suffer_conditions(self.play, fighter.id))

    def _may_attack(self, fighter: InfinityFighter) -> bool:
        character = fighter.state.character
        if fighter.down or character.sheet.object:
            return False
        return "standard" not in self.ask(fighter, "lost actions", lambda: ailments.lost_actions(character))

    def _roll_stamina(self, fighter: InfinityFighter) -> int:
        stamina = self.ask(fighter, "stamina", lambda: pool_for(fighter.state.character, "stamina", None))
        return stamina.count_with_bonus(self.dice)

    def _clot(self, fighter: InfinityFighter) -> None:
        if self.ask(fighter, "bleeds", lambda: conditions.may_clot(fighter.state.character)):
            points = self._roll_stamina(fighter)
            self.change(fighter, ("clot", points), lambda: conditions.ease(self.play, fighter.id, BLEEDING, points))

    def _stays_up(self, fighter: InfinityFighter) -> bool:
        if fighter.status == "reeling" and not self._roll_stamina(fighter):
            self.change(fighter, "faint", lambda: self.play.change_sheet(fighter.id, unconscious=True))
        return not fighter.down

    def _arm(self, fighter: InfinityFighter) -> tuple[Weapon, Pool, int]:
        character = fighter.state.character
        free = [each for each in character.sheet.weapons if not each.cost] or [self.play.ruleset.unarmed]
        pools = ((each, Strike(self.play, fighter.id, fighter.id, each).own_side()) for each in free)
        weapon, pool = max(pools, key=lambda pair: pair[1].size - 3 * pair[1].lost)
        return weapon, pool, cap(character, weapon)

    def _defence(self, strike: Strike, target: InfinityFighter) -> tuple[int, int]:
        self.play.change_combatant(target.id, flat_footed=target.flat_footed, attacks_suffered=target.attacks_suffered)
        return strike.defence(), successes_left(self.play, target.id)

    def _attack(self, fighter: InfinityFighter, target: InfinityFighter) -> None:
        weapon, own, most = self.ask(fighter, "weapon", lambda: self._arm(fighter))
        strike = ForecastStrike(self.play, fighter.id, target.id, weapon)
        met = (
            "defence",
            weapon.piercing,
            weapon.high_speed,
            weapon.damage_type,
            target.flat_footed,
            target.attacks_suffered,
        )
        defence, parries = self.ask(target, met, lambda: self._defence(strike, target))
        target.attacks_suffered += 1
        pool = self.ask(fighter, defence, lambda: own.plus(Term(label=WORDS["their_defence"], value=-defence)))
        parry, target.parried = max(0, parries - target.parried), max(parries, target.parried)
        damage = dealt(pool, pool.count(self.dice), parry, most)
        if not damage:
            return
        blow = (damage, weapon.wound, strike.nature)
        rider = strike.rider()
        through = self.ask(target, ("through", blow), lambda: self._through(strike, damage)) if rider else 0
        self.change(target, blow, lambda: strike.land(damage))
        if rider and through:
            self._afflict(target, rider, through)

    def _through(self, strike: Strike, damage: int) -> int:
        blow = Track().plus(strike.weapon.wound, damage)
        return health.work_out(self.play, self.play[strike.target], blow, nature=strike.nature).through

    def _afflict(self, victim: InfinityFighter, rider: Rider, through: int) -> None:
        kind = rider.condition
        points = rider.points or through
        resisting = self.ask(victim, ("resisting", kind), lambda: ailments.resisting(self.play, victim.id, kind))
        if resisting:
            points -= resisting.count_with_bonus(self.dice)
        if points > 0:
            self.change(victim, ("afflict", kind, points), lambda: health.afflict(self.play, victim.id, kind, points))
