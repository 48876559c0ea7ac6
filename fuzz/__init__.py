"""Fuzzing, which is no part of the package."""
