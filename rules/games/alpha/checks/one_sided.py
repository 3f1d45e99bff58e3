"""This module rolls a check in which only one side rolls: against a difficulty, an opponent's base, or luck."""

from dataclasses import replace

from rules.core.effects import Term
from rules.core.events import narrowest
from rules.dice.source import EnteredDice
from rules.games.alpha.checks.percentile import percentile_faces
from rules.games.alpha.checks.prepared import PreparedCheck, difficulty_term, prepare_stat_or_skill
from rules.games.alpha.ruleset import AlphaRuleset
from rules.games.alpha.sheet import AlphaCharacter, CheckTerms
from rules.games.alpha.state import AlphaPlay


def prepare_one_sided(
    character: AlphaCharacter, ruleset: AlphaRuleset, terms: CheckTerms, opposition: Term | None = None
) -> PreparedCheck:
    """Returns the check that the terms describe. An opponent's base, as `opposition`, replaces the difficulty."""
    check = prepare_stat_or_skill(character, ruleset, terms.stat, terms.skill, terms.modifier)
    check = replace(check, triggers=(*check.triggers, *terms.triggers))
    if opposition is None:
        opposition = difficulty_term(terms.difficulty)
    return check.against(opposition)


def roll_one_sided(
    play: AlphaPlay, character_id: str, check: PreparedCheck, secret: bool, opponent: AlphaCharacter | None = None
) -> None:
    """Rolls a check, logs it with any triggers that it sets off, and puts the outcome in the command's result."""
    character = play[character_id]
    if check.is_luck and isinstance(play.dice, EnteredDice):
        play.dice.faces = percentile_faces(play.dice.faces, check.throw.count)
    natural, shown_dice = check.roll(play.dice)

    details: dict[str, object]
    if check.is_luck:
        details = {"under": check.total(natural)}
    else:
        details = {"terms": check.terms, "total": check.total(natural)}
    event = play.emit(
        "checked_against" if opponent else "checked",
        character=character,
        opponent=opponent,
        check=check.name,
        dice=shown_dice,
        median=natural,
        success=check.succeeds(natural),
        details=details,
        only=play.privately(secret),
    )
    play.answer(event, "median", "total", "success")

    trigger_names = check.triggered(natural)
    play.result["triggered"] = trigger_names
    for name in trigger_names:
        play.emit("triggered", character=character, name=name, only=narrowest(event.readers, character.open_to))
