"""Alpha's part in the turn order."""

from rules.board.board_state import board_state_of, cell_seen
from rules.core.text import phrase
from rules.games.alpha import actions, checks, derived, movement
from rules.games.alpha.forecast import AlphaSkirmish
from rules.games.alpha.ruleset import WORDS, AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter
from rules.games.alpha.state import AlphaCombatant, AlphaEncounter, AlphaPlay
from rules.games.alpha.views.panel import Panel, panel
from rules.tracker import order
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.hooks import Tag, Tracker
from rules.tracker.state import Initiative


class AlphaTracker(Tracker[AlphaCharacter, AlphaRuleset, AlphaEncounter]):
    encounter_type = AlphaEncounter
    combatant_type = AlphaCombatant
    phases = ("preparation", "stance", "turns", "round_end", "wrap_up")

    def roll_initiative(self, play: AlphaPlay, character: AlphaCharacter) -> Initiative:
        check = checks.prepare(character, "initiative", "AGI")
        natural, dice = check.roll(play.dice)
        details = {"terms": check.terms, "total": check.total(natural)}
        play.emit("rolled_initiative", character=character, dice=dice, details=details)
        return Initiative(total=check.total(natural), ties=self.tie_breaks(character, play.ruleset))

    def tie_breaks(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> tuple[int, ...]:
        return derived.score(character, "AGI"), derived.score(character, "INS")

    def is_down(self, character: AlphaCharacter, ruleset: AlphaRuleset) -> bool:
        return character.npc and ruleset.npcs_drop_at_zero and derived.hp(character) == 0

    def to_declare(self, play: AlphaPlay) -> list[str]:
        return actions.to_declare(play)

    def catch_up(self, play: AlphaPlay) -> None:
        for character in actions.to_declare(play) if play.fight.phase == "stance" else ():
            queued = actions.entry(play, character).queued
            if queued is None:
                break
            actions.declare(play, character, queued)
            play.revealing |= play.by.among(play.known_to(character)) and not play.by.controls(play[character])

    def turn_ended(self, play: AlphaPlay, character: str) -> None:
        # An unseen turn must not show in what players are offered.
        if play.known_to(character) is None:
            play.change_fight(offers=tuple(each.but(fresh=False) for each in play.fight.offers if each.fresh))

    def round_began(self, play: AlphaPlay) -> None:
        play.change_fight(offers=())

    def panel(self, play: AlphaPlay, character: str | None = None) -> Panel:
        return panel(play, character)

    def skirmish(self, play: QuietPlay) -> AlphaSkirmish:
        return AlphaSkirmish(play)

    def tags(self, play: AlphaPlay, character: AlphaCharacter) -> list[Tag]:
        each, tags = actions.entry(play, character.id), []
        if each.declared and order.can_act(play, each):
            tags.append(Tag(name=actions.stance_in(play.ruleset, each.declared).name, kind="stance"))
        if each.queued and play.by.controls(character):
            tags.append(Tag(name=phrase(WORDS["queued"], stance=actions.stance_in(play.ruleset, each.queued).name)))
        if play.fight.phase == "stance" and play.by.reads(character):
            tags.append(Tag(name=phrase(WORDS["scored"], stat=WORDS["FRS"], score=derived.value(character, "FRS"))))
        if play.fight.active == character.id and play.by.reads(character):
            left = {kind: actions.actions_left(play, character.id, kind) for kind in actions.GRANTS}
            tags.append(Tag(name=phrase(WORDS["actions_left"], **left)))
        engaged = [other for other in self.company(play, character.id) if play.by.among(play.known_to(other))]
        if ground := board_state_of(play) if engaged else None:
            engaged = [
                other for other in engaged if cell_seen(play, ground, other) and cell_seen(play, ground, character.id)
            ]
        names = [play[other].name for other in engaged if order.can_act(play, play.fight.place_of(other))]
        if names and order.can_act(play, each):
            tags.append(Tag(name=phrase(WORDS["engaged_with"], names=names)))
        return tags

    def company(self, play: AlphaPlay, character: str) -> tuple[str, ...]:
        return tuple(actions.engaged_with(play, character))

    def paces(self, play: AlphaPlay, character: str) -> tuple[float, float]:
        return movement.paces(play, character)

    def work_door(self, play: AlphaPlay, character: str) -> bool:
        actions.spend(play, character, "minor")
        return True

    def has_offers(self, play: AlphaPlay) -> bool:
        return any(play.by.controls(play[offer.character]) for offer in play.fight.offers)
