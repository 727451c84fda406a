"""What a solve runs under: its budget, its clock and the free memory."""
