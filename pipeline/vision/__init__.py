"""Vision follows the camera, people and balls through a video. Both sports use it."""
