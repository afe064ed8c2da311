"""The recording rig is made up of a camera, a microphone, a passing machine and triggers."""
