"""The Replay workspace plays a match's possessions, and lets an analyst correct them."""
