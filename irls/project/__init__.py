"""Projects: a file is analysed as a part of the module that linking would make, though no such module is ever built.

1. Each file is read once, in a worker, into an **index**: its symbols, what each names, and no body (`index`).
2. The **link** says which definition each name gets (`link`), and a file's **scope** shows it that one (`scope`).
3. The functions that an open file leads to are grouped into **units**: the cycles of the graph of names (`units`).
4. Units are solved callees first, in workers, by the solver that solves one file. Each function leaves a **stub**,
   which is all that its callers take from it (`jobs`, `program`).
5. The open file is solved with the stubs of its callees, and with the bodies of those that share a cycle with it.
   A chain of causes that goes into another file loads the bodies that it needs then (`view`).

The invariant: a stub is a function of its unit's key, which covers the unit's text and all that it is told of the rest.
So it can be kept, in memory and on disk (`cache`), for as long as the key comes out the same. A stub that is missing
leaves its function to its attributes, so every early answer is sound.
"""
