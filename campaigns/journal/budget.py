"""Limits the work of parsing one page.

A page is rendered for every reader, and a limit on its length alone does not keep that cheap. The work is counted in
parts. A part is one of Markdown's tokens, of which a paragraph or a table's cell has about four.
"""

from markdown_it.token import Token

from rules.errors import TooLargeError

MOST_PARTS = 30_000
ADDRESS_CHARACTERS_PER_PART = 20
"""A link's address is charged by its length, since one long address can be referred to many times."""
PARTS_PER_SECTION = 30
"""This is the cost of beginning a section of a page. Each of the GM's passages begins two."""


class Budget:
    """A budget counts the parts that one page may still use."""

    def __init__(self) -> None:
        self.parts_left = MOST_PARTS

    def spend(self, parts: int) -> None:
        """Takes parts from the budget. Raises TooLargeError if there are not enough."""
        self.parts_left -= parts
        if self.parts_left < 0:
            raise TooLargeError("page_too_intricate", field="text", most=f"{MOST_PARTS:,}")

    def spend_on_children(self, token: Token) -> None:
        """Pays for the inline tokens within a token, and for their attributes, such as a link's address."""
        for child in token.children or ():
            attributes_length = sum(len(str(value)) for value in child.attrs.values())
            self.spend(1 + attributes_length // ADDRESS_CHARACTERS_PER_PART)


class BudgetedTokens(list[Token]):
    """This list pays for each token as the parser adds it, and so can stop the parser in the middle of a table.

    The parser fills out a table's short rows, so a few lines can ask for millions of cells.
    """

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def append(self, token: Token) -> None:
        self.budget.spend(1)
        super().append(token)
