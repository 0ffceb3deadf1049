"""Tables: from a file to a `Sheet` of cells, from a sheet to a `Table` of states, and back."""
