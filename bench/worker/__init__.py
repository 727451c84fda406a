"""The one way to run a solve in a process of its own."""
