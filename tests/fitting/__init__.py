"""Fitting the models in induction/learn/rank/weights to labelled sites."""
