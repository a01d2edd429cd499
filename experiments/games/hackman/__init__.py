"""Hack-man bound to its agents."""
