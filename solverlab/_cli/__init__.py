"""The command line. Modules here import numba, pandas and the families only inside a command."""
