"""The recording rig: camera, microphone, passing machine and triggers."""
