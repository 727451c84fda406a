"""Peers for m,n,k games."""
