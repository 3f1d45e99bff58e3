from typing import ClassVar

from campaigns.models import Record
from campaigns.storage.kinds import Declared, Kind
from rules import films


class Film(Record):
    objects: ClassVar[Declared] = Declared(Kind("film", films.Film, path="film"))

    class Meta:
        proxy = True
