"""System integrated information, φ_s, of IIT 4.0 (Albantakis et al. 2023)."""
