"""The chances of one hand, counted by rank so that they need neither a long loop nor numba."""
