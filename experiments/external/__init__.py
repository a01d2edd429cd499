"""Users' own bots as tasks: any program, or a Python function in a file."""
