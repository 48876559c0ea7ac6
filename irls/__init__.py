"""A language server for LLVM IR."""
