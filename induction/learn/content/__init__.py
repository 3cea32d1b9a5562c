"""Learning where a template puts its headline and its main text."""
