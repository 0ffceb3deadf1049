"""The claims of Mason (2019), and the code that measures them."""
