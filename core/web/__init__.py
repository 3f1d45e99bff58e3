"""What every page and API route shares: bodies, limits, languages and refusals."""
