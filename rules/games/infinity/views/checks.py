"""These views show the rolls that wait for a character, and the checks that their player is likely to type."""

from rules.core.figures import CalledCheck, Chance, PaletteLine
from rules.core.text import Language
from rules.games.infinity.chapters import genes
from rules.games.infinity.checks import pool_odds, pools
from rules.games.infinity.commands.checks import called_pool
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.traits import ATTRIBUTES, SAVES, usual_attribute
from rules.games.infinity.words import WORDS


class CalledPoolCheck(CalledCheck):
    """A called check, which its player may answer with willpower."""

    chance_with_willpower: float | None = None


def called_check(character: InfinityCharacter) -> CalledCheck | None:
    """Returns the oldest check that the GM has called for and the character has not answered, or None."""
    waiting = []
    for call in character.calls:
        pool = called_pool(character, call)
        odds = pool_odds.odds_of(pool, call.dc)
        helped_odds = pool_odds.odds_of(pools.with_willpower(character, pool, spent=True), call.dc)
        check = CalledPoolCheck.of(call, pool.name, odds)
        waiting.append(check.model_copy(update={"chance_with_willpower": helped_odds.chance}))
    return CalledCheck.oldest(waiting)


def palette(character: InfinityCharacter, language: Language) -> list[PaletteLine]:
    """Returns ready-made chat lines: a check against DC 1 for each trained skill, each save and each attribute."""
    check_names = []
    for skill, level in character.sheet.skills.items():
        if level:
            check_names.append(pools.name_of(usual_attribute(skill), skill))
    for trait in (*SAVES, *ATTRIBUTES):
        check_names.append(pools.name_of(trait, None))
    return [PaletteLine.checking(name, 1, language) for name in check_names]


def gene_lock_chance(character: InfinityCharacter) -> Chance:
    """Returns the optional roll to open the gene lock, which mortal danger offers, with its odds.

    The gene lock is a hidden power that opens in stages. With no stage left to roll for, it is sure to open.
    `take` and `let_go` name the commands that accept and decline the roll.
    """
    stage = genes.next_stage(character)
    odds = genes.chance_to_open(character, stage) if stage else 1
    return Chance(what=WORDS["lock_may_open"], odds=odds, take="open_gene_lock", let_go="close_gene_lock")
