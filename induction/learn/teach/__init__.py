"""Teaching: from a few typed examples to fields."""
