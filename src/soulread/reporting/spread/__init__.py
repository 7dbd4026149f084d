"""How far the seed alone moves each trained figure: measuring that, keeping it and finding it again."""
