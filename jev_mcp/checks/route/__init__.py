"""route_step: one request to Jev takes an easy step of a browser loop, or leaves it to the main model."""
