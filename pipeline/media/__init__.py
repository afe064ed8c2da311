"""Frame-exact pictures, and sound aligned to them."""
