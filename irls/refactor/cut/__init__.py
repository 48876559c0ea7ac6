"""Cuts: edits that make a test smaller. Each leaves valid IR, and each may change what the program does.

They need no analysis, and `irls fix` makes none of them. A cut is a function from a module without errors to a change
or a refusal, and `result.perform` is the way to call one.
"""
