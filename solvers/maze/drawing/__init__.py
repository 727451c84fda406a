"""A maze for the eye: in the terminal, as SVG and as PNG."""
