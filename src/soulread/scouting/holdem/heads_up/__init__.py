"""A heads-up no-limit player, estimated as the blueprint with some habits."""
