"""Ways to fine-tune the exploiter."""
