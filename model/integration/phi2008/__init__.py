"""The Φ of Balduzzi and Tononi (2008)."""
