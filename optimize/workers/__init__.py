"""Where games are played: threads, processes or a Dask cluster."""
