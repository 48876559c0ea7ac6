"""What is shown beside the text: diagnostics, hints, hovers, colour, completions and the graph."""
