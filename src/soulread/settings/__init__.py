"""The whole of params.yaml: its schema, presets and overrides."""
