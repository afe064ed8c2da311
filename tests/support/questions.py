"""A task for the inference worker."""

import os


def echo(word, _):
    return word, os.getpid()
