"""Terms and bindings from what a team already has."""
