import shutil
from dataclasses import dataclass

import pytest

from tests.cast import STATS
from tests.hosting.forking import ForkedInstallation
from tests.servers import Caller, Postgres


@pytest.fixture(scope="session")
def postgres():
    # The tests kill processes, never the machine, so what was written survives without being synced.
    cluster = Postgres(fsync=False)
    yield cluster
    cluster.remove()


def migrate(installation):
    outcome = installation.run("migrate", "--skip-checks")
    assert outcome.returncode == 0, outcome.stderr


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """A data folder whose database has every table and no account."""
    installation = ForkedInstallation(tmp_path_factory.mktemp("migrated"))
    migrate(installation)
    return installation.folder / "data"


@pytest.fixture(scope="session")
def migrated_postgres(tmp_path_factory, postgres):
    """The name of a database that has every table and no account."""
    url = postgres.new_database()
    migrate(ForkedInstallation(tmp_path_factory.mktemp("migrated"), DATABASE_URL=url))
    return url.rpartition("/")[2]


@pytest.fixture
def install(tmp_path, request):
    """Makes an installation. Its database is migrated already, unless it is to be `empty` as at a first start."""
    installations = []

    def new_installation(database="sqlite", empty=False, **env):
        folder = tmp_path / str(len(installations))
        if database == "postgres":
            template = "template1" if empty else request.getfixturevalue("migrated_postgres")
            env["DATABASE_URL"] = request.getfixturevalue("postgres").new_database(template)
        elif not empty and "DATABASE_URL" not in env:
            shutil.copytree(request.getfixturevalue("migrated_sqlite"), folder / "data")
        installations.append(ForkedInstallation(folder, **env))
        return installations[-1]

    yield new_installation
    for installation in installations:
        installation.kill()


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
