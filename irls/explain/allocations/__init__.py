"""The report of a file's heap allocations, for someone who thinks in source lines.

The verdicts are those of `explain/heap.py`. This adds where each allocation stands in the user's own code, what they
call it, and what they could do about it.
"""
