import pytest

from tests.cast import Cast


class Shop(Cast):
    def __init__(self):
        super().__init__("infinity")
        self.catalogue = f"{self.campaign}catalogue/"

    def paste(self, text, **fields):
        return [each["id"] for each in self.gm.post(self.catalogue, text=text, **fields)["entries"]]

    def names(self, query="", by=None):
        return [each["name"] for each in (by or self.mei).get(f"{self.catalogue}?{query}")["results"]]


@pytest.fixture
def shop(db):
    return Shop()
