"""Lists: the repeated nodes of a site tree, their columns, and the posts of a thread."""
