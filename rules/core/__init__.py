"""The rules that all games share.

Begin with `base`, which has the frozen model that every state is made of. `commands.base` then shows what a command
is, `play` what a command works on, and `game` what each game must supply.
"""
