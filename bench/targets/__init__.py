"""What a worker calls and times: a solver or a program on a problem, or a pytest benchmark."""
