"""Induction: templates, noise, entropy, queues, fields, records and examples."""
