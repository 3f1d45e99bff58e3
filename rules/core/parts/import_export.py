"""The default for a game's files. A game says more by subclassing `rules.core.import_export.slots.ImportExport`."""

from rules.core.import_export.slots import ImportExport, Macro, Slot
from rules.core.play import C, R
from rules.core.text import Language


class PlainImportExport(ImportExport[C, R]):
    """Other tools get only the values that all games have, and no dice macros."""

    def slots(self, ruleset: R) -> list[Slot]:
        return []

    def palette(self, character: C, ruleset: R, language: Language) -> list[Macro]:
        return []
