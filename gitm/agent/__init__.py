"""The Decomposer, the planners and the loop that joins them."""
