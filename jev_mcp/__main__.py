from jev_mcp.cli import main

raise SystemExit(main())
