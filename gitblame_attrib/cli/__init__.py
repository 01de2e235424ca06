"""One thin file for each command: read arguments, call, print."""
