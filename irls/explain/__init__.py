"""Turns facts, evidence and refusals into sentences, the same for hover, remarks and the command line.

Code and names are marked by type, through `irls.prose`. Nothing here decides anything about IR.
"""
