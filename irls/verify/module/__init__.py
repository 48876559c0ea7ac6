"""The rules for top-level definitions, and those that need a whole module."""
