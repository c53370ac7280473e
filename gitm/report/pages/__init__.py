"""The pages of `gitm view` and `--watch`. Python gathers what they show, and the scripts lay it out."""
