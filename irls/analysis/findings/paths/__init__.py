"""Follows single paths through a function from its entry, to show that a mistake can happen, or cannot be avoided.

A path is only a chain of blocks. A value on it is worked out when a branch or a warning asks for it (`terms`), with
the memory model to say which writes matter (`writes`). Each branch that the path does not decide is a *guess*, which
is added to what the path knows (`knowledge`); a path that contradicts itself ends. `walk` is the search.

The model says what may happen in any order, and `memory/ownership.py` what holds on all paths, both for claims of
safety. A warning needs the opposite: one path that really runs. So where the two differ, this side drops the path.
"""
