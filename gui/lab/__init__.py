"""The Lab workspace: two layers, their editors and the live panels."""
