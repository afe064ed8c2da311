"""What goes out to other tools and people, and what comes back."""
