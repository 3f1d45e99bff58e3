"""Campaign time, in minutes since the midnight before day 1."""

from rules.base import Frozen

HOUR = 60
DAY = 24 * HOUR


class Clock(Frozen):
    minutes: int = 18 * HOUR

    @property
    def day(self) -> int:
        return self.minutes // DAY + 1

    @property
    def time(self) -> str:
        return f"{self.minutes % DAY // HOUR:02}:{self.minutes % HOUR:02}"
