"""What makes the model a library: arguments in any form, and results that show themselves."""
