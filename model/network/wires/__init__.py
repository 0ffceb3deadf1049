"""What each neuron reads, and its distances to the exemplars there."""
