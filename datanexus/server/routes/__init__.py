"""A module a topic. Each one's `router` is served for every tenant."""
