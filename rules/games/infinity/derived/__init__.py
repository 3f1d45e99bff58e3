"""The values that follow from a sheet and its effects. They are worked out on each read, and are never stored.

Each module builds on those before it: `scores`, `formulas`, `impairments`, `vitals`, `sheet_defence`, `totals` and
`summary`.
"""
