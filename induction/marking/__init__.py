"""The marking page: a local web front end to the examples file and its learner."""
