"""What runs on a node: Dask's servers, and the one function that a kernel has them call."""
