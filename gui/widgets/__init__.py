"""Widgets and dialogs that the workspaces share."""
