"""From the text of a shell command to every command that it would run."""
