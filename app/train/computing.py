"""The user says here where this computer finds ImageNet weights, and the cluster that it sends work to."""

import os

from PySide6.QtWidgets import QLineEdit, QWidget

from app.dialogs.form import FormDialog
from app.preferences import Preferences
from models.weights_folder import WEIGHTS_VARIABLE
from pipeline.cluster import CLUSTER_VARIABLE

_SETTINGS = {
    WEIGHTS_VARIABLE: ("Weights folder", "Empty: download them once"),
    CLUSTER_VARIABLE: ("Dask cluster", "Empty: this computer alone"),
}


def apply_computing(preferences: Preferences) -> None:
    """Put the saved settings into the environment, from which jobs inherit them."""
    for variable in _SETTINGS:
        if preferences.contains(variable):
            os.environ[variable] = preferences.text(variable)


def ask_computing(parent: QWidget, preferences: Preferences) -> None:
    advice = (
        "A weights folder holds vgg16.tv_in1k and efficientnet_b0.ra_in1k, for the papers' networks offline. "
        "A cluster's address looks like tcp://host:8786; use only one that you trust, since it can run code here."
    )
    dialog, fields = FormDialog(parent, "Weights and cluster", advice, "Save"), {}
    for variable, (name, hint) in _SETTINGS.items():
        fields[variable] = QLineEdit(os.environ.get(variable, ""), placeholderText=hint)
        dialog.add(name, fields[variable])
    if dialog.exec():
        for variable, field in fields.items():
            preferences.setValue(variable, field.text().strip())
        apply_computing(preferences)
