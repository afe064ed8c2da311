"""The zone models predict whether a possession reaches the final quarter."""
