"""The claims of Aleksander and Gamez (2009), and the code that measures them."""
