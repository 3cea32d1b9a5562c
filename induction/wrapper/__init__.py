"""The wrapper's model, file format and executor."""
