"""What a function may do, and the solver that finds it for a whole module."""
