"""`bottune serve`: runs, live, and the games' own pages, in a browser."""
