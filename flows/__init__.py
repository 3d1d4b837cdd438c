"""Prefect flows, and the Dask and Prefect processes that they run on."""
