"""Tables: from a file to a `Sheet` of text, from a sheet to a `Table` of states, and back."""
