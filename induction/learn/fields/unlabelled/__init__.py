"""Finding fields with no labels: aligning pages into columns, then ranking and naming those."""
