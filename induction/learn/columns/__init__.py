"""Columns: what a set of pages offers, how it looks, and what to call it."""
