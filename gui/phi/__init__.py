"""Showing Φ and φ_s, in the Lab and in Circuits."""
