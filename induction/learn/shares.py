"""The shares that the learners mean by everyday words, so that each is set once."""

HARDLY_ANY = 0.02
A_LITTLE = 0.1
SOME = 0.25
MOST = 0.5
NEARLY_ALL = 0.75
