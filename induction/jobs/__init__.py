"""Whole runs: induce, apply, nightly and the rest."""
