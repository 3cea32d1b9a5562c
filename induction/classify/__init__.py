"""Page classification."""
