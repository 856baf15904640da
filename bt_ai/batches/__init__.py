"""Many matches of one scenario, on worker processes or Dask, with their statistics and coverage."""
