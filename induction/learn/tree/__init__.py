"""The site tree, and what it shows to be template."""
