"""Jobs do long work in processes of their own."""
