"""Edits that keep a program's meaning. Each takes a snapshot, and gives a `Change` or a `Refusal`."""
