"""Kept copies of the files that a call would destroy. `keep` makes one, `restore` puts one back, `store` holds them."""
