"""This package describes catch attempts and their recordings, and finds the moment of contact in them."""
