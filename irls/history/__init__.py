"""What each pass did, as far as a dump of `-print-after-all`, `-print-before-all` or `-print-changed` shows it.

A dump holds loops and diffs as well as functions, which no parser reads. It is all written by LLVM's printer, though,
so this package works on printed lines. Where the dump leaves open which pass did something, every candidate is kept.
"""
