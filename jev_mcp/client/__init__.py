"""The one network boundary. Only a check with a pending request imports it."""
