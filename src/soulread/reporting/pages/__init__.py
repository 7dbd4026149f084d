"""One block model for every page, and one renderer for each format."""
