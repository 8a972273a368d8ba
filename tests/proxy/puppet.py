"""A server that logs each line it gets to the file `heard`, and writes whatever a line's `say` holds."""

import json
import sys

with open("heard", "ab", buffering=0) as heard:
    for line in sys.stdin.buffer:
        heard.write(line)
        if line.startswith(b'{"say"'):
            sys.stdout.buffer.write(json.loads(line)["say"].encode() + b"\n")
        elif b'"method":"ping"' in line.replace(b" ", b"") and isinstance(message := json.loads(line), dict):
            sys.stdout.buffer.write(json.dumps({"id": message["id"], "result": {}}).encode() + b"\n")
        sys.stdout.flush()
