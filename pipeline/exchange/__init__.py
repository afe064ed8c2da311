"""Each of the other tools' formats has its modules here. Every reader gives the rows of a label sheet."""

LABEL_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".xml", ".json", ".boris")
"""These are the endings of the files that labels are read from."""

DEFAULT_TEMPLATE = "{rig}_{key_frame}_{class}_{subclass}_{location}_{player}"
"""This template is for the catch paper's file names, whose syntax it does not give."""
