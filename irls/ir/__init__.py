"""What IR is, apart from how it is written. Nothing here is changed once built, and nothing holds a cycle."""
