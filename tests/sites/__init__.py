"""Seeded generators of the sites in corpora/, with the right answer for every page.

Page N depends on N alone, so a larger count adds pages and keeps the earlier ones.
`python -m tests.sites` writes the bundled copies again.
"""
