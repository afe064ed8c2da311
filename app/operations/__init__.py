"""This layer holds everything that a user can do. The window, the command line and `import sideline` all call it.

A quick operation is a function of an `Editor`, which stores its result and says what changed. A long one returns a
`Work`, which each of the three runs in its own way. Nothing here loads Qt or a model until it is needed.
"""
