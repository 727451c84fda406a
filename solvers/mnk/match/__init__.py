"""The playing levels."""
