"""Carrying a person's edits into a new version, whichever learner made it. Start at `wrappers`."""
