"""The games as pure logic: no Django, no clock, and no randomness but the dice passed in."""
