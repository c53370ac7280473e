"""Living with owners: hearing their lines, carrying out their orders, and answering them."""
