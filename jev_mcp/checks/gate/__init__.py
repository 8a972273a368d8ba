"""gate_check: judging a call before it runs."""
