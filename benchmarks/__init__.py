"""Measures irls as docs/performance.md describes. Run `python -m benchmarks --help` from the repository, on Linux."""
