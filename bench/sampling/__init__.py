"""The one way to time rivals against each other."""
