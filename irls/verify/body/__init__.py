"""The rules for a function's body: its instructions, names, blocks and calls."""
