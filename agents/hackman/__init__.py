"""Hack-man's policies, and the bot that speaks the official protocol."""
