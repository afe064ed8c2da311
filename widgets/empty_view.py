"""An empty view says what to do next, where there is no content yet."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from widgets.parts import column, label, row
from widgets.theme import set_icon


class EmptyView(QWidget):
    """The view centres an icon, a title and advice above the buttons that lead on."""

    def __init__(self, icon: str, title: str, advice: str, *buttons: QPushButton) -> None:
        super().__init__()
        picture = QToolButton()
        picture.setIconSize(QSize(64, 64))
        picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        set_icon(picture, icon, "accent")
        self.title, self.advice = label(title, "title"), label(advice, "muted", wrap=True)
        self.advice.setFixedWidth(460)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.extra = column(spacing=2)
        centred = (row(None, part, None) for part in (picture, self.title, self.advice, row(*buttons), self.extra))
        self.setLayout(column(None, *centred, None, spacing=14))
