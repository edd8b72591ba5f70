"""Similarity matrices, protocols and studies, written once for all methods."""
