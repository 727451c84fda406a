"""What rival solvers share: the byte grid, and the steps that several of them take."""
