"""The checks that a character is asked for, and those that their player types most."""

from rules.core.figures import CalledCheck, Chance, PaletteLine
from rules.core.text import Language
from rules.games.infinity import pools
from rules.games.infinity.chapters import genes
from rules.games.infinity.commands.checks import called_pool
from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.traits import ATTRIBUTES, SAVES, WORDS, usual_attribute


def called_check(character: InfinityCharacter) -> CalledCheck | None:
    waiting = []
    for called in character.calls:
        pool = called_pool(character, called)
        waiting.append(CalledCheck.of(called, pool.name, pools.odds(pool, called.dc)))
    return CalledCheck.oldest(waiting)


def palette(character: InfinityCharacter, language: Language) -> list[PaletteLine]:
    trained = [skill for skill, level in character.sheet.skills.items() if level]
    names = [pools.name_of(usual_attribute(skill), skill) for skill in trained]
    names += [pools.name_of(trait, None) for trait in (*SAVES, *ATTRIBUTES)]
    return [PaletteLine.checking(name, 1, language) for name in names]


def gene_lock_chance(character: InfinityCharacter) -> Chance:
    stage = genes.next_stage(character)
    odds = genes.chance(character, stage) if stage else 1
    return Chance(what=WORDS["lock_may_open"], odds=odds, take="open_gene_lock", let_go="close_gene_lock")
