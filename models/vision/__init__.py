"""This package makes the weights in `resources/weights`. It needs PyTorch, and Sideline itself never imports it."""
