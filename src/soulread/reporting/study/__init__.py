"""The pages in docs/ that the `study` preset fills."""
