"""Fitted models that choose among columns."""
