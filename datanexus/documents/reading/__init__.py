"""What a question names, and what it asks of that."""
