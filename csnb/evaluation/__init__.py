"""Judge a model on labelled texts."""
