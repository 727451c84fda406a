"""Commands for those who work on Solverlab itself. The Makefile runs them."""
