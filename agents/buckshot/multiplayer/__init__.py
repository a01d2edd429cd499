"""The agents for two to four seats."""
