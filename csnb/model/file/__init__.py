"""The model file: one container, and a reader for each version of what it holds."""
