"""Picks a drawn portrait for a character. The game has no classes, so the character's best skill decides."""

from collections.abc import Mapping

OBJECT_DRAWING = "crate"
SKILLS_OF_DRAWING = {
    "doctor": ("medicine", "science"),
    "mystic": ("occult",),
    "hacker": ("computer", "crafts", "academics"),
    "gunner": ("firearms", "investigation", "drive"),
    "brawler": ("brawl", "weaponry", "intimidation"),
    "prowler": ("stealth", "larceny", "streetwise"),
    "survivor": ("survival", "archery", "animal_ken", "athletics"),
    "charmer": ("persuasion", "socialize", "subterfuge", "expression", "empathy", "politics"),
}
"""An earlier drawing wins a tie, so those for the rarer skills come first."""


def drawing_for_skills(skills: Mapping[str, int]) -> str | None:
    """Returns the drawing that goes with the highest of these skills, or None if none is trained."""
    best_drawing = None
    best_level = 0
    for drawing, its_skills in SKILLS_OF_DRAWING.items():
        for skill, level in skills.items():
            # A skill may have a field after it, as in `crafts:joinery`.
            skill_id = skill.partition(":")[0]
            if skill_id in its_skills and level > best_level:
                best_drawing = drawing
                best_level = level
    return best_drawing
