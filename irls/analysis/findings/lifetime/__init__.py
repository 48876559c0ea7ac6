"""Warnings about when an object exists, on the heap and on the stack."""
