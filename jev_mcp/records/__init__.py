"""Files of records: the ones that users bring, and the ones that keep Jev's answers to them."""
