"""Single-page extraction, for pages that have no wrapper."""
