"""From a picture to a layer: ink, threshold, placing and aligning."""
