"""Running episodes and counting their results."""
