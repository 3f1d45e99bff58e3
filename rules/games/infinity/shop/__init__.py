"""The Lord God's catalogue: what its entries are, who may buy them, and how a purchase changes a sheet.

An entry has one or more tiers, which are bought in order. What a character owns of an entry is a holding on the sheet.
A holding may bring rows with it: weapons, armour, powers and energy pools. Each edit of an entry is a new edition.
"""
