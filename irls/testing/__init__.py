"""Runs a test with the user's own lit and FileCheck. RUN lines are shell commands: call this only when asked to."""
