"""output_check: credentials and failures in what a tool printed."""
