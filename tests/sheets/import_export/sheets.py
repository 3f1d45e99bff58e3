"""Random characters of each game, and every way of writing one out."""

from hypothesis import strategies as st

from rules.core.import_export.writing import export_character
from rules.games.alpha.effects import STATS
from rules.games.infinity.sheet.traits import ATTRIBUTES, SKILLS
from rules.registry import GAMES
from sheets.import_export import ccfolia, posts, tables, udonarium
from tests.rules.table import Table

names = st.text("阿明许=+-@'\",;；、×2{}[]<&~:é😀 x", min_size=1, max_size=12).filter(str.strip)
small = st.integers(0, 9)


def some(**optional):
    return st.fixed_dictionaries({}, optional=optional)


def rows(library, **fields):
    own = st.fixed_dictionaries({"name": names, **fields})
    return st.lists(
        own | st.sampled_from([each.model_dump() for each in library.values()]) if library else own, max_size=3
    )


def sheets_of(system):
    rules = GAMES[system].starter_ruleset
    common = {"money": small, "items": rows(rules.items, count=small, note=st.sampled_from(["", "舊的"]))}
    if system == "alpha":
        dice = st.sampled_from(["d6", "2d6 + 3", "(1d6+2)*2", "3d20m", "4d6kh3", "3d20dh1dl1", "3", "1d4-1", "1d8/2"])
        optional = {
            "archetype": st.sampled_from(list(rules.archetypes)),
            "foresight": st.just("RSN"),
            "hp_bonus": small,
            "damage": st.integers(0, 3),
            "stress": st.integers(0, 40),
            "corruption": st.integers(-9, 9),
            "overrides": some(HP=st.integers(5, 60), MOV=small),
            "weapons": rows(rules.weapons, damage=dice),
            "armour": rows(rules.armour, protection=small, worn=st.booleans()),
        }
        stats = st.fixed_dictionaries(dict.fromkeys(STATS, st.integers(-2, 30)))
        return st.fixed_dictionaries({"stats": stats}, optional=optional | common)
    if system == "infinity":
        return some(
            attributes=some(**dict.fromkeys(ATTRIBUTES, st.integers(1, 12))),
            skills=st.dictionaries(st.sampled_from([*SKILLS, "crafts:鍛造"]), st.integers(1, 5), max_size=5),
            health_max=st.integers(12, 30),
            wounds=some(B=st.integers(0, 2), L=st.integers(0, 2), A=st.integers(0, 1)),
            willpower_spent=st.integers(0, 2),
            virtue=st.just("hope"),
            points=st.integers(0, 9000),
            plots=some(D=small),
            energies=st.just([{"id": "mana", "name": "魔力", "first": "intelligence"}]),
            powers=rows(
                {}, attribute=st.just("resolve"), energy=st.just("mana"), cost=small, again=st.sampled_from([8, 10])
            ),
            weapons=rows(rules.weapons, damage=small),
            specialties=rows({}, skill=st.just("brawl")),
            **common,
        )
    return some(
        race=st.sampled_from(list(rules.races)),
        traits=some(**dict.fromkeys(rules.traits, st.integers(1, 5))),
        skills=st.dictionaries(st.sampled_from(list(rules.skills)), st.integers(1, 5), max_size=5),
        strain=small,
        fields=rows({}, skill=st.just("art"), level=small),
        **common,
    )


def made(system, name, sheet):
    table = Table(system)
    return table, table[table.make(sheet, name=name)]


def files_of(table, character, language, background=""):
    written = export_character(table.game, table.ruleset, character, background, language)
    return {
        "ccfolia": ccfolia.write(written).encode(),
        "udonarium": udonarium.write(written, None, language),
        "csv": tables.write_csv([written]),
        "xlsx": tables.write_xlsx([written]),
        "text": posts.write(written).encode(),
    }
