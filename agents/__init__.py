"""Policies, their parameters, protocol bots and shipped weights. Private."""
