"""Other tools' formats, one module each. Readers give the rows of a label sheet."""

DEFAULT_TEMPLATE = "{rig}_{key_frame}_{class}_{subclass}_{location}_{player}"
"""For the catch paper's file names, whose syntax it does not give."""
