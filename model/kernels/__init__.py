"""Compiling with Numba, and the vector instructions that kernels share."""
