"""Binds games and agents into tasks; configs, the command line and reports. Private."""
