"""Knight's tours: finding one, and counting them all."""

TASKS = ("tour", "count")
