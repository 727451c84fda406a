"""What runs inside a measured process, in any Python from 3.10 up, on the standard library alone.

These files are started or loaded by their paths, and do not import each other.
"""
