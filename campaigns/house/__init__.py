"""A campaign's library and house rules: storing them, and the forms that edit them."""
