"""Lab files, and the stored forms of what they hold."""
