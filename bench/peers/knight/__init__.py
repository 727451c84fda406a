"""Peers for knight's tours."""
