"""Steps that run on other machines, on a Dask cluster."""
