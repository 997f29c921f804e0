"""The stewards' one queue: what each decision on each kind of item means."""
