"""Small two-player zero-sum games in sequence form, and exact algorithms on them."""
