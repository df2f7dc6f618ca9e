"""What agents run: the hook, the worker that it starts, and the MCP server."""
