"""The MCP server: what an agent may do with its own project's records."""
