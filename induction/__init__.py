"""Site-level wrapper induction."""
