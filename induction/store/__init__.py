"""The workspace: each site's settings and its wrapper versions."""
