"""The Train workspace sets up models, trains them and shows their progress."""
