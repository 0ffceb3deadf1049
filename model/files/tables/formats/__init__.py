"""From each format of file to a `Sheet`."""
