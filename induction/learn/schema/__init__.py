"""Schemas with no examples: from the names of fields to columns."""
