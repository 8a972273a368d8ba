"""The local judge: no key, no network and no I/O of its own. It never runs what it judges."""
