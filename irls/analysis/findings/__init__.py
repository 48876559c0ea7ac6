"""What is worth telling about a solved function, one file a kind."""
