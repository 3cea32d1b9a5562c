"""Learning a field from known values: candidate rules, the choice among them, and profiles."""
