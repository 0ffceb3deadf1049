"""Editors of the network and its memories."""
