"""Whether an instruction can move, and what is in its way."""
