"""Finding one's way: definitions, references, calls, the outline and folds."""
