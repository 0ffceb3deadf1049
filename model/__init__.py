"""The science and the files. Nothing here imports Qt."""
