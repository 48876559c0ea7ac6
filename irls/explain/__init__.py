"""Turns facts, evidence and refusals into sentences, the same for hover, remarks and the command line.

Text is plain, with code between backticks. Nothing here decides anything about IR.
"""
