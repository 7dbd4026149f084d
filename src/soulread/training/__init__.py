"""Everything that is trained."""
