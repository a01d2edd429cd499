"""Leagues: who plays whom, and the ratings that follow."""
