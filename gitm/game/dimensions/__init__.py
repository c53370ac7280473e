"""What is fixed about the Nether and the End, and about the way there."""
