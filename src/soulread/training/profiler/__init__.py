"""Tell an opponent's style from their last few hands."""
