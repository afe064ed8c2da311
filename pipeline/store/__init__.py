"""The store keeps the project folder and its database."""
