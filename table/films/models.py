from typing import ClassVar

from core.models import Record
from core.storage.kinds import Declared, Kind
from rules.core import films


class Film(Record):
    objects: ClassVar[Declared] = Declared(Kind("film", films.Film, path="film"))

    class Meta:
        proxy = True
