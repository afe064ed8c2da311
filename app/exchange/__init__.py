"""These dialogs handle what goes out to other tools and people, and what comes back."""
