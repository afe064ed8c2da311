"""The window holds the menus, the open project or the welcome page, and the jobs strip."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QCloseEvent, QDesktopServices, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu, QStackedWidget

from app.actions import Actions, Handlers
from app.dialogs.files import file_to_save, folder_to_open
from app.dialogs.form import FormDialog
from app.dialogs.keys import KeysDialog
from app.dialogs.messages import confirm, tell
from app.document import Document
from app.jobs.queue import Job, JobQueue
from app.jobs.strip import JobsStrip
from app.keymap import ON_AT_START
from app.logs import log_path
from app.preferences import Preferences
from app.project_view import ProjectView
from app.workspace import Shell
from pipeline.demo import demo_root
from pipeline.errors import SidelineError, describe
from pipeline.rig.takes import recover_takes
from pipeline.store import backups
from pipeline.store.database import DamagedDatabaseError
from pipeline.store.project import DATABASE_NAME, Project, is_project, restore_backup
from pipeline.texts import counted
from widgets.empty_view import EmptyView
from widgets.parts import button, column, holder, no_mnemonic
from widgets.tab_order import step_focus
from widgets.theme import apply_theme

_FIRST_SIZE = (1366, 768)
_RECENT_ON_WELCOME = 5


class Window(QMainWindow):
    """The window shows at most one project, and owns the jobs and the actions."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.setWindowTitle("Sideline")
        self.setAcceptDrops(True)
        self.preferences = preferences
        self.view: ProjectView | None = None
        self.jobs = JobQueue(self)
        self.jobs.failed.connect(self._show_failure)
        self.commands = Actions(self, preferences)
        self.commands["light_theme"].setChecked(preferences.theme == "light")
        for name in ON_AT_START:
            self.commands[name].setChecked(True)
        self._recent = QMenu("Open recent", self)
        self._recent.aboutToShow.connect(self._list_recent)
        file_menu = self.commands.menus["&File"]
        file_menu.insertMenu(
            file_menu.actions()[file_menu.actions().index(self.commands["open_project"]) + 1], self._recent
        )
        self.strip = JobsStrip(self.jobs)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._welcome())
        self._content = holder(column(self._pages, self.strip, spacing=0))
        self.setCentralWidget(self._content)
        self.resize(*_FIRST_SIZE)
        if not self.restoreGeometry(preferences.state("geometry")):
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._bind_actions()

    def _welcome(self) -> EmptyView:
        advice = "A project is one folder that holds your recordings, matches, labels and models."
        new = button("New project…", self._ask_new, "folder-plus-outline", "primary")
        view = EmptyView(
            "football", "Welcome to Sideline", advice, new, button("Open…", self._ask_open, "folder-outline")
        )
        for root in self.preferences.recent_projects[:_RECENT_ON_WELCOME]:
            view.extra.addWidget(button(root.name, partial(self.open_project, root), "history", "choice"))
        return view

    def _bind_actions(self) -> None:
        own: Handlers = {
            "new_project": self._ask_new,
            "open_project": self._ask_open,
            "open_demo": self.open_demo,
            "quit": self.close,
            "light_theme": self._switch_theme,
            "edit_author": self._ask_author,
            "cancel_job": self.jobs.cancel_newest,
            "keys": lambda: KeysDialog(self, self.commands).exec(),
            "open_log": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_path().parent)),
            "about": lambda: tell(self, f"Sideline {version('sideline')}\nLog: {log_path()}", warning=False),
        }
        self.commands.handle({**own, **(self.view.handlers() if self.view else {})})

    def open_project(self, root: Path, create: bool = False) -> bool:
        """The project that is open stays open unless the other one opens."""
        if self.view and self.view.shell.document.project.root == root.resolve():
            return True
        try:
            project = Project(root, create=create)
        except DamagedDatabaseError as error:
            return self._offer_backup(root, error) and self.open_project(root)
        except (SidelineError, OSError) as error:
            tell(self, describe(error))
            return False
        if not self._close_project():
            project.close()
            return False
        if recovered := recover_takes(project):
            self.strip.say(f"{counted(recovered, 'interrupted take')} recovered, and flagged in Label.")
        self._show_project(project)
        return True

    def _show_project(self, project: Project) -> None:
        document = Document(project, self.preferences, partial(self._views_down, project))
        self.view = ProjectView(Shell(self, document, self.jobs, self.commands, self.strip.say))
        self.view.handlers_changed.connect(self._bind_actions)
        self._pages.setCurrentIndex(self._pages.addWidget(self.view))
        self.view.current.take_keyboard()
        self.setWindowTitle(f"{project.root.name} – Sideline")
        self.preferences.remember_project(project.root)
        self._bind_actions()

    @contextmanager
    def _views_down(self, project: Project) -> Iterator[None]:
        """The project stays open, while its jobs end and its workspaces make way for a change to what it holds."""
        if not self._close_view("End it and go on"):
            raise SidelineError("Nothing was changed, since a job is still running")
        try:
            yield
        finally:
            self._show_project(project)

    def open_demo(self) -> None:
        """What is not made yet is made in the background, and shows as it arrives."""
        if self.open_project(demo_root(), create=True) and self.view:
            self.view.complete_demo()

    def _offer_backup(self, root: Path, error: DamagedDatabaseError) -> bool:
        kept = backups.latest_sound(root / DATABASE_NAME)
        if not kept:
            tell(self, f"{error}, and has no backup. The file is left as it is.")
            return False
        when = f"{backups.taken_at(kept):%d %B %Y, %H:%M}"
        question = f"{error}.\n\nGo back to the backup of {when}? The damaged file is kept."
        return confirm(self, question, "Restore the backup") and bool(restore_backup(root))

    def _close_project(self) -> bool:
        if self.view is None:
            return True
        project = self.view.shell.document.project
        if is_closed := self._close_view("End it and close"):
            project.close()
        return is_closed

    def _close_view(self, go_ahead: str) -> bool:
        """Return False if the user would rather let a job finish. `go_ahead` is the other button's text."""
        assert self.view
        if (active := [job for job in self.jobs.active if not job.expendable]) and not confirm(
            self, f"“{active[0].title}” is still running.", go_ahead
        ):
            return False
        self.jobs.cancel_all()
        view, self.view = self.view, None
        view.shut_down()
        view.shell.document.close()
        self._pages.removeWidget(view)
        view.deleteLater()
        self._bind_actions()
        return True

    def _ask_new(self) -> bool:
        root = file_to_save(self, "Name the new project's folder", "New project")
        return root is not None and self.open_project(root, create=True)

    def _ask_open(self) -> None:
        if root := folder_to_open(self, "Open a project's folder"):
            self.open_project(root)

    def _ask_author(self) -> None:
        dialog = FormDialog(self, "Your name", "It is stored with every label that you make.", "Save")
        dialog.add("Name", name := QLineEdit(self.preferences.author))
        name.setFocus()
        if dialog.exec():
            self.preferences.setValue("author", name.text().strip())

    def _list_recent(self) -> None:
        self._recent.clear()
        for root in self.preferences.recent_projects:
            self._recent.addAction(no_mnemonic(str(root)), partial(self.open_project, root))

    def _switch_theme(self) -> None:
        self.preferences.setValue("theme", "light" if self.commands["light_theme"].isChecked() else "dark")
        apply_theme(self.preferences.theme)

    def _show_failure(self, job: Job) -> None:
        assert job.failure
        tell(self, f"“{job.title}” failed.\n\n{job.failure.cause}", job.failure.log)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return step_focus(self._content, forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        QTimer.singleShot(0, self, partial(self._take_dropped, paths))  # the file manager waits until this returns

    def _take_dropped(self, paths: list[Path]) -> None:
        if len(paths) == 1 and is_project(paths[0]):
            self.open_project(paths[0])
        elif (self.view or self._ask_new()) and self.view:
            self.view.import_paths(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.preferences.setValue("geometry", self.saveGeometry())
        event.setAccepted(self._close_project())
