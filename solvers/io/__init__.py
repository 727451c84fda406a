"""Reading text, parsing values and writing files safely."""
