- id: jev-mcp-scan
  name: Look for credentials
  description: Fails when a file holds a credential. It prints the path and line, and never the value.
  entry: jev-mcp scan --
  language: python
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
