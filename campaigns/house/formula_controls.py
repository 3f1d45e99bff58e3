"""This is the control for a game's formulas, each of which can be put back to the author's by itself."""

from dataclasses import dataclass, field

from campaigns.house.controls import Context, Group, Json


@dataclass
class FormulaGroup(Group):
    """This has a wide box for each formula, with the author's own beside it."""

    hint: str = ""
    """This says what a formula may hold."""
    authors: dict[str, str] = field(default_factory=dict)
    """These are the author's formulas in the reader's language."""
    widget = "formulas"

    def to_context(self, path: str, value: Json) -> Context:
        context = super().to_context(path, value)
        for box, (key, child) in zip(context["plain"], self.children.items(), strict=True):
            box["key"] = key
            box["authors"] = self.authors[key]
            box["rewritten"] = value[key] != child.default
        labels = [child.label for child in self.children.values()]
        any_rewritten = any(box["rewritten"] for box in context["plain"])
        return context | {"hint": self.hint, "told": " · ".join(labels), "opens": any_rewritten}
