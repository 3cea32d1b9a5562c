"""Writing the rules that read a column."""
