"""The deduced attributes, one file a fact."""
