from dataclasses import dataclass

import pytest

from tests.cast import STATS
from tests.servers import Caller, Installation, Postgres


@pytest.fixture(scope="session")
def postgres():
    cluster = Postgres()
    yield cluster
    cluster.remove()


@pytest.fixture
def install(tmp_path, request):
    made = []

    def installation(database="sqlite", **env):
        url = request.getfixturevalue("postgres").new_database() if database == "postgres" else ""
        made.append(Installation(tmp_path / str(len(made)), **{"DATABASE_URL": url} | env))
        return made[-1]

    yield installation
    for each in made:
        each.kill()


@dataclass
class Game:
    """A campaign whose hero's stress counts the writes."""

    gm: Caller
    campaign: str
    hero: str

    @classmethod
    def on(cls, server):
        gm = server.caller()
        campaign = gm.send_json("campaigns/", name="夜", system="alpha")["id"]
        hero = gm.send_json("characters/", campaign=campaign, name="阿明", sheet={"stats": STATS})["id"]
        return cls(gm, f"campaigns/{campaign}/", f"characters/{hero}/")

    def through(self, server):
        return Game(server.caller(token=self.gm.token), self.campaign, self.hero)

    def write(self):
        return self.gm.post(f"{self.hero}commands/", json={"type": "stress", "amount": 1})

    @property
    def written(self):
        return self.gm.read(self.hero)["sheet"]["stress"]
