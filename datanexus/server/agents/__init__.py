"""The Model Context Protocol: the same workspace, users and policies, for agents."""
