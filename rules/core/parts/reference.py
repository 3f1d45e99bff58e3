"""The part that teaches a game: its primer, its chapters of rules, and the explanations of its terms."""

from typing import ClassVar, Generic

from rules.core.play import R
from rules.core.reference.source import Chapter, Primer, read_chapter, read_primer
from rules.core.text import Language


class Reference(Generic[R]):
    """This part names the files that the rules are written in. By default, a game has only the shared chapters."""

    package: ClassVar[str] = ""
    """The `reference` folder of this package holds `primer.toml` and the game's own chapters."""
    chapter_ids: ClassVar[tuple[str, ...]] = ()
    shared_chapters: ClassVar[tuple[str, ...]] = ("rules.travel",)
    """Each of these packages holds a `reference.toml`. The game's own terms win a clash with theirs."""
    score_libraries: ClassVar[tuple[str, ...]] = ()
    """A character has a score in each entry of these libraries, which `SheetRules.explain` knows by the entry's key."""

    def primer(self) -> Primer | None:
        """Returns the game's primer, if it has one."""
        if not self.package:
            return None
        return read_primer(self.package)

    def chapters(self) -> list[Chapter]:
        """Returns the game's own chapters, and then the shared ones."""
        chapters = []
        for chapter_id in self.chapter_ids:
            chapters.append(read_chapter(self.package, f"reference/{chapter_id}.toml"))
        for package in self.shared_chapters:
            chapters.append(read_chapter(package, "reference.toml"))
        return chapters

    def passage(self, placeholder: str, ruleset: R, language: Language) -> str | None:
        """Returns the Markdown for a placeholder that the game fills in by itself, and None for any other."""
        return None
