"""Connects coding agents: their hooks, the MCP server, and the settings that name both."""
