"""The ids of the library's conditions that have rules of their own in the code."""

BLEEDING = "bleeding"
BURNING = "burning"
ENTANGLED = "entangled"
FATIGUE = "fatigue"
FROZEN = "frozen"
MANIA = "mania"
PAIN = "pain"
