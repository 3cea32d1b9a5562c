"""From bytes to a tree, text blocks, paths and tokens: one of each for everybody."""
