"""Stances, and the actions that a round allows."""

from rules.board.board_state import board_state_of
from rules.core.effects import adjustment
from rules.core.ruleset import pick
from rules.errors import InvalidError
from rules.games.alpha.derived import value
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Stance
from rules.games.alpha.state import ActionKind, AlphaCombatant, AlphaPlay, Declaration, Offer
from rules.tracker import order

NO_STANCE = Stance(name=WORDS["no_stance"])
GRANTS: dict[ActionKind, str] = {"main": "main_actions", "minor": "minor_actions", "move": "moves"}


def entry(play: AlphaPlay, character: str) -> AlphaCombatant:
    found: AlphaCombatant = order.combatant(play, character)
    return found


def stance_in(ruleset: AlphaRuleset, declaration: Declaration | None) -> Stance:
    """A stance taken out of the library in mid-round counts as none."""
    return ruleset.stances.get(declaration.stance, NO_STANCE) if declaration else NO_STANCE


def stance_of(play: AlphaPlay, character: str) -> Stance:
    return stance_in(play.ruleset, entry(play, character).declared)


def completed(play: AlphaPlay, wanted: Declaration) -> Declaration:
    """The declaration with its defaults filled in, or a refusal if the stance restricts what it asks."""
    stance = pick(play.ruleset.stances, wanted.stance, "stance")
    movement = wanted.movement or ("careful" if stance.careful_only else "full")
    play.limit(movement == "careful" or not stance.careful_only, "careful_only", stance=stance.name)
    if movement == "other" and wanted.speed is None:
        raise InvalidError("missing", field="speed")
    usual = tuple(play.ruleset.locations)
    locations = usual if wanted.locations is None else tuple(dict.fromkeys(wanted.locations))
    for location in locations:
        pick({**play.ruleset.locations, "torso": None}, location, "locations")
    # The form has a place for every location, and fills the spare ones with the torso.
    aimed = [location for location in wanted.locations or () if location != "torso"]
    if len(set(aimed)) < len(aimed):
        raise InvalidError("location_twice", field="locations")
    play.limit(locations == usual or not stance.fixed_locations, "fixed_locations", stance=stance.name)
    speed = wanted.speed if movement == "other" else None
    return Declaration(stance=wanted.stance, movement=movement, speed=speed, locations=locations)


def can_shoot(play: AlphaPlay, character: str) -> bool:
    weapons = (*play[character].sheet.weapons, play.ruleset.unarmed)
    return any(weapon.ranged and weapon.shots_left != 0 for weapon in weapons)


def declare(play: AlphaPlay, character: str, declaration: Declaration) -> None:
    play.change_combatant(character, declared=declaration, queued=None)
    stance, movement = stance_in(play.ruleset, declaration), WORDS[f"{declaration.movement}_movement"]
    play.emit("declared", character=play[character], stance=stance.name, movement=movement)
    if stance.overwatch and not can_shoot(play, character):
        play.emit("nothing_to_shoot", character=play[character], stance=stance.name, only=play[character].keepers)


def to_declare(play: AlphaPlay) -> list[str]:
    """Lowest foresight first; on a tie, the one later in initiative."""
    waiting = [c.character for c in reversed(play.fight.combatants) if not c.declared and order.can_act(play, c)]
    return sorted(waiting, key=lambda character: value(play[character], "FRS"))


def speed(play: AlphaPlay, character: str) -> int:
    declared = entry(play, character).declared
    if declared and declared.speed is not None:
        return declared.speed
    return max(0, value(play[character], "cMOV" if declared and declared.movement == "careful" else "MOV"))


def actions_left(play: AlphaPlay, character: str, kind: ActionKind) -> int:
    stance = stance_of(play, character)
    from_stance = {"main": stance.main_actions, "minor": 0, "move": stance.moves}[kind]
    allowed = 1 + from_stance + adjustment(play[character].effects, GRANTS[kind])
    return max(0, allowed - entry(play, character).spent.count(kind))


def spend(play: AlphaPlay, character: str, kind: ActionKind) -> None:
    order.check_turn(play, character)
    play.limit(actions_left(play, character, kind), "no_action", character=play[character].name, kind=WORDS[kind])
    play.change_combatant(character, spent=(*entry(play, character).spent, kind))


def open_offers(play: AlphaPlay) -> list[Offer]:
    """The offers whose two parties are still in the fight, and in sight of each other."""
    standing = {each.character for each in play.fight.combatants if order.can_act(play, each)}
    offers = (each for each in play.fight.offers if {each.character, each.target} <= standing)
    return [each for each in offers if _sees(play, each.character, each.target)] if play.fight.running else []


def _sees(play: AlphaPlay, watcher: str, other: str) -> bool:
    readers, owner = play.known_to(other), play[watcher].owner
    return readers is None or owner in readers or (owner is None and play[watcher].npc)


def opponents(play: AlphaPlay, mover: str) -> list[AlphaCombatant]:
    """Those who could react to a move."""
    others = (each for each in play.fight.combatants if each.side != entry(play, mover).side)
    return [each for each in others if order.can_act(play, each) and _sees(play, each.character, mover)]


def is_watching(play: AlphaPlay, combatant: AlphaCombatant) -> bool:
    return stance_in(play.ruleset, combatant.declared).overwatch and "overwatch" not in combatant.spent


def is_careful(play: AlphaPlay, character: str) -> bool:
    declared = entry(play, character).declared
    return declared is not None and declared.movement == "careful"


def engaged_with(play: AlphaPlay, character: str) -> list[str]:
    """On a board, neighbours on different sides are engaged. Without one, it takes a blow."""
    ground = board_state_of(play)
    if ground is None:
        return play.fight.engaged_with(character)
    if character not in ground.tokens:
        return []
    here, side = ground.tokens[character], entry(play, character).side
    near = (key for key, cell in ground.tokens.items() if ground.are_neighbours(here, cell))
    return [key for key in near if entry(play, key).side != side]


def add_offers(play: AlphaPlay, offers: list[Offer]) -> None:
    """Each replaces an older one of its kind between the same two."""
    renewed = [each.but(cell=None) for each in offers]
    older = (each for each in play.fight.offers if each.but(fresh=True, cell=None) not in renewed)
    play.change_fight(offers=(*older, *offers))


def offer_reactions(play: AlphaPlay, mover: str, leaves: bool) -> None:
    """A move offers overwatch its shot and, unless it is careful, the engaged whom it `leaves` an opportunity."""
    offers = []
    for each in opponents(play, mover):
        if is_watching(play, each):
            offers.append(Offer(kind="overwatch", character=each.character, target=mover))
        if leaves and not is_careful(play, mover) and each.character in engaged_with(play, mover):
            offers.append(Offer(kind="opportunity", character=each.character, target=mover))
    add_offers(play, offers)
