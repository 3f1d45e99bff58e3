"""The Lord God's catalogue: its entries, reading them from a paste, and putting them on a sheet."""
