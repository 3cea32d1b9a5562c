"""Records with no labels: the main repeated list of a template, and forum posts."""
