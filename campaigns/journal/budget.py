"""A page is drawn for every reader, so what one may cost is bounded. Its length alone does not do that."""

from markdown_it.token import Token

from rules.errors import TooLargeError

MOST_PARTS = 30_000
"""Markdown's tokens: about four for a paragraph or a table's cell."""
ADDRESS_PART = 20
"""This many characters of a link's address count as a part, since one long address can be referred to many times."""
STRETCH_PARTS = 30
"""What it costs to begin a stretch of text, which each of the GM's passages does twice."""


class Budget:
    def __init__(self) -> None:
        self.left = MOST_PARTS

    def spend(self, parts: int) -> None:
        self.left -= parts
        if self.left < 0:
            raise TooLargeError("page_too_intricate", field="text", most=f"{MOST_PARTS:,}")


class Tokens(list[Token]):
    """Stops the parser in mid-table: it fills out short rows, so a few lines can ask for millions of cells."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def append(self, token: Token) -> None:
        self.budget.spend(1)
        super().append(token)


def spend_on_spans(budget: Budget, token: Token) -> None:
    for span in token.children or ():
        budget.spend(1 + sum(len(str(value)) for value in span.attrs.values()) // ADDRESS_PART)
