"""How characters grow where a game gives no rule: abilities, a campaign's own values, and a record of growth."""
