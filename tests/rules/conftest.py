import pytest

from tests.rules.table import Table


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def trio(table):
    """Three in a fight at 18, 12 and 5, with the first one's turn begun."""
    characters = table.hero(), table.hero(), table.hero()
    table.start(*characters)
    table.declare()
    return characters
