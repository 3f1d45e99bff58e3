"""無限恐怖's part in the turn order."""

from rules.core.effects import Term, total
from rules.core.text import phrase
from rules.dice.source import Die
from rules.games.infinity import conditions, costs, danger, defence, derived, effects, health, holds, movement
from rules.games.infinity.actions import entry, spend
from rules.games.infinity.chapters import genes, manoeuvres
from rules.games.infinity.forecast import InfinitySkirmish
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.state import InfinityCombatant, InfinityEncounter, InfinityPlay
from rules.games.infinity.traits import WORDS
from rules.games.infinity.views.panel import Panel, panel
from rules.tracker.flow import holders
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.hooks import Tag, Tracker
from rules.tracker.state import Initiative


class InfinityTracker(Tracker[InfinityCharacter, InfinityRuleset, InfinityEncounter]):
    encounter_type = InfinityEncounter
    combatant_type = InfinityCombatant
    phases = ("preparation", "turns", "round_end", "wrap_up")
    harm_dialog = "damage_all"

    def roll_initiative(self, play: InfinityPlay, character: InfinityCharacter) -> Initiative:
        (face,) = play.dice.roll(1, 10)
        base = Term(label=WORDS["initiative"], value=derived.value(character, "initiative"))
        terms = [
            base,
            *effects.terms(character.boons, "modifiers", "initiative"),
            *derived.ailing(character, "initiative"),
        ]
        if derived.severely(character, ("deaf",)):
            whole = max(0, face + total(terms))
            terms.append(Term(label=phrase(WORDS["halved_by"], name=WORDS["deaf"]), value=whole // 2 - whole))
        details = {"terms": terms, "total": face + total(terms)}
        play.emit("rolled_initiative", character=character, dice=[Die(sides=10, face=face)], details=details)
        return Initiative(total=face + total(terms), ties=self.tie_breaks(character, play.ruleset))

    def tie_breaks(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> tuple[int, ...]:
        return derived.attribute(character, "composure"), derived.attribute(character, "dexterity")

    def is_down(self, character: InfinityCharacter, ruleset: InfinityRuleset) -> bool:
        """A fallen player character keeps their turn: willpower can still buy them the round."""
        skipped = character.npc and ruleset.skip_unconscious_npcs and not derived.is_conscious(character)
        return skipped or derived.is_gone(character)

    def takes_turns(self, character: InfinityCharacter) -> bool:
        return not character.sheet.object

    def paces(self, play: InfinityPlay, character: str) -> tuple[float, float]:
        return movement.paces(play, character)

    def work_door(self, play: InfinityPlay, character: str) -> bool:
        return spend(play, character, "swift")

    def turn_began(self, play: InfinityPlay, character: str) -> None:
        owed = entry(play, character).owes_swift
        play.change_combatant(character, flat_footed=False, spent=("swift",) if owed else (), owes_swift=False)
        if derived.severely(play[character], ("exhausted",)):
            play.change_combatant(character, spent=(*entry(play, character).spent, "move"))
        if entry(play, character).posture == "all_out":
            play.change_combatant(character, posture=None)
        conditions.clot(play, character)

    def turn_ended(self, play: InfinityPlay, character: str) -> None:
        # An offered roll for the gene lock waits for one turn of its owner's, and no longer.
        danger.withdraw_offer(play, character)
        genes.suffer_conditions(play, character)

    def turn_skipped(self, play: InfinityPlay, character: str) -> None:
        play.change_combatant(character, posture=None, aim=0)
        conditions.clot(play, character)
        self.turn_ended(play, character)

    def catch_up(self, play: InfinityPlay) -> None:
        holds.drop_broken(play)
        for combatant in play.fight.combatants:
            if combatant.left and not play[combatant.character].encounter:
                danger.withdraw_offer(play, combatant.character)

    def round_ended(self, play: InfinityPlay) -> None:
        for character in holders(play):
            if not play[character].encounter:
                continue
            health.end_round(play, character)
            genes.count_round(play, character)
            # The round that willpower bought ends here.
            if play[character].awake and not derived.is_conscious(play[character].but(awake=False)):
                holds.go_limp(play, character)

    def round_began(self, play: InfinityPlay) -> None:
        manoeuvres.spring_surprise(play)

    def fight_ended(self, play: InfinityPlay, character: str) -> None:
        genes.calm_down(play, character)
        costs.renew(play, character, "a_scene")
        for weapon in play[character].sheet.weapons:
            if weapon.fired:
                manoeuvres.set_fired(play, character, weapon, 0)

    def panel(self, play: InfinityPlay, character: str | None = None) -> Panel:
        return panel(play, character)

    def skirmish(self, play: QuietPlay) -> InfinitySkirmish:
        return InfinitySkirmish(play)

    def company(self, play: InfinityPlay, character: str) -> tuple[str, ...]:
        return tuple(holds.grappling(play, character))

    def tags(self, play: InfinityPlay, character: InfinityCharacter) -> list[Tag]:
        if derived.is_gone(character):
            return []
        combatant, tags = entry(play, character.id), []
        if combatant.flat_footed and not character.sheet.object:
            tags.append(Tag(name=WORDS["flat_footed"]))
        if character.awake:
            tags.append(Tag(name=WORDS["awake"], kind="stance"))
        if combatant.posture:
            tags.append(Tag(name=WORDS[combatant.posture], kind="stance"))
        tags += [Tag(name=name, kind="stance") for name in manoeuvres.postures(play, character.id)]
        if combatant.aim:
            tags.append(Tag(name=phrase(WORDS["adjusts"], name=WORDS["aim"], by=f"+{combatant.aim}"), kind="stance"))
        if play.by.reads(character):
            # That willpower is held ready is the defender's own secret.
            number = defence.against(play, character.id, willpower=play.by.controls(character))
            tags.append(Tag(name=phrase(WORDS["adjusts"], name=WORDS["defence"], by=number)))
        return tags
