"""These are the objects that `import sideline` hands out."""
