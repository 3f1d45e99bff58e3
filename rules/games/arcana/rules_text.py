"""Says where Arcana's rules are written, and makes the table of skills that is in them."""

from rules.core.parts.reference import Reference
from rules.core.reference.numbers import markdown_table
from rules.core.text import Language, say
from rules.games.arcana.cards import WORDS
from rules.games.arcana.ruleset import ArcanaRuleset


class ArcanaReference(Reference[ArcanaRuleset]):
    """Arcana's rules are one chapter. Its traits and skills are libraries, which a GM can add to."""

    package = "rules.games.arcana"
    chapter_ids = ("arcana",)
    score_libraries = ("traits", "skills")

    def passage(self, placeholder: str, ruleset: ArcanaRuleset, language: Language) -> str | None:
        if placeholder != "skills_by_trait":
            return None
        rows = []
        for trait_id, trait in ruleset.traits.items():
            skill_names = [skill.name for skill in ruleset.skills.values() if skill.trait == trait_id]
            rows.append([say(trait.name, language), say(skill_names, language)])
        headings = [say(WORDS["rule_trait"], language), say(WORDS["rule_skills"], language)]
        return markdown_table(headings, rows)
