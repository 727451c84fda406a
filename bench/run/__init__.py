"""Running a suite: worker processes, samples, and the checks between rivals."""
