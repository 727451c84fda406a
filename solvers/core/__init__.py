"""What every kernel is made of: bitboards, bit planes, random numbers, the stop flag and `jit`."""
