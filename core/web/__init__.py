"""This package holds what every page and API route shares: reading bodies, limits, languages and refusals."""
