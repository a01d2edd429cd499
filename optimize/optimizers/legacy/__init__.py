"""Recipes that were released and then superseded. They serve the runs that were begun with them."""
