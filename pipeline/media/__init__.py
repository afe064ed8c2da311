"""The media package reads exactly the picture that is asked for, and sound that is aligned to it."""
