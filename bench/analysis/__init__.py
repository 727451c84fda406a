"""Statistics, as pure functions from a data frame to a data frame."""
