"""The simulator is a rig with a known truth. It shows that the code works, and nothing about real catches."""
