"""Fields: rules for given values, profiles, and discovery with no labels."""
