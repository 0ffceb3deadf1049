"""What states tell: the census, effective information, phi and liveliness."""
