"""Reads the lit and FileCheck lines of a test. It matches and runs nothing: `irls.testing` has LLVM do that."""

from irls.filecheck.testfile import TestFile, read

__all__ = ["TestFile", "read"]
