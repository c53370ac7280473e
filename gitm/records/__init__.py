"""The values that pass between the parts."""
