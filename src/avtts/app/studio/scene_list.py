"""The list of scenes, with the buttons that add, duplicate, reorder and delete them."""

import re
from functools import partial

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeySequence, QPainter, QPen, QShortcut
from PySide6.QtWidgets import (
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from avtts.app.context import AppContext
from avtts.app.editing import edits
from avtts.app.editing.missing_files import has_missing_file
from avtts.app.i18n import tr
from avtts.app.preview.playback_controller import PlaybackController
from avtts.app.project_session import ProjectSession
from avtts.app.studio.project_preview import paint_image
from avtts.app.studio.thumbnails import Thumbnails
from avtts.app.theme import create_interface_font, get_color, load_pixmap
from avtts.app.widgets.factories import create_button, create_column, create_row
from avtts.project.model import SceneConfig

type _Index = QModelIndex | QPersistentModelIndex
PANEL_WIDTH, ITEM_HEIGHT, LABEL_HEIGHT = 156, 116, 24
MAX_SUMMARY_CHARACTERS = 120
_MARKUP = re.compile(r"\[[^\]]*\]|<[^>]*>")


def summarize_scene(scene: SceneConfig) -> str:
    """Return a short line that identifies `scene`."""
    text = scene.chapter or scene.title or scene.headline or scene.spoken_text
    if not (summary := " ".join(_MARKUP.sub("", text[:MAX_SUMMARY_CHARACTERS]).split())):
        path = scene.media.path if scene.media else scene.recording
        return path.name if path else tr("Empty scene")
    return summary


class _SceneModel(QAbstractListModel):
    """A row is a position: after an edit, only the number of rows and their data change."""

    def __init__(self, parent: QObject, session: ProjectSession) -> None:
        super().__init__(parent)
        self._session = session
        self.scenes = session.project.scenes

    def update_rows(self) -> None:
        scenes, old_count = self._session.project.scenes, len(self.scenes)
        if len(scenes) > old_count:
            self.beginInsertRows(QModelIndex(), old_count, len(scenes) - 1)
            self.scenes = scenes
            self.endInsertRows()
        elif len(scenes) < old_count:
            self.beginRemoveRows(QModelIndex(), len(scenes), old_count - 1)
            self.scenes = scenes
            self.endRemoveRows()
        self.scenes = scenes
        self.dataChanged.emit(self.index(0), self.index(len(scenes) - 1))

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.scenes)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        scene = self.scenes[index.row()]
        text = f"{index.row() + 1}. {summarize_scene(scene)}"
        return f"{text}. {tr('A file is missing')}" if has_missing_file(scene) else text

    def flags(self, index: _Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag.ItemIsDragEnabled if index.isValid() else Qt.ItemFlag.ItemIsDropEnabled
        return super().flags(index) | flag

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def moveRows(self, _source: _Index, row: int, _count: int, _target: _Index, gap: int) -> bool:
        """Move the dragged `row` into the gap before the row `gap`."""
        new_row = gap - (gap > row)
        self._session.apply_edit(edits.move_scene(self._session.project, row, new_row), new_row)
        return True


class _SceneDelegate(QStyledItemDelegate):
    def __init__(self, view: QListView, model: _SceneModel, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._view, self._model, self._thumbnails = view, model, thumbnails

    def sizeHint(self, _option: QStyleOptionViewItem, _index: _Index) -> QSize:
        return QSize(PANEL_WIDTH // 2, ITEM_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        scene, image = self._model.scenes[index.row()], self._thumbnails.request_image(index.row())
        card = option.rect.adjusted(1, 1, -1, -5)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        border = ("focus" if self._view.hasFocus() else "accent") if is_selected else "card"
        painter.setPen(QPen(get_color(border), 2))
        painter.setBrush(get_color("raised" if is_selected else "card"))
        painter.drawRoundedRect(card, 8, 8)
        frame = card.adjusted(5, 5, -5, -LABEL_HEIGHT)
        painter.fillRect(frame, get_color("rail"))
        if image and not image.isNull():
            paint_image(painter, QRectF(frame), image)
        label = QRect(frame.left(), frame.bottom(), frame.width(), LABEL_HEIGHT)
        text, color = summarize_scene(scene), "text" if is_selected else "muted"
        if (is_missing := has_missing_file(scene)) or (image is not None and image.isNull()):
            text, color = tr("A file is missing") if is_missing else text, "focus"
            badge = QRect(0, 0, 34, 34)
            badge.moveCenter(frame.center())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(get_color("rail", 0.85))
            painter.drawRoundedRect(badge, 8, 8)
            painter.drawPixmap(badge.adjusted(5, 5, -5, -5), load_pixmap("warning", "focus"))
        self._paint_label(painter, label, str(index.row() + 1), text, color)
        painter.restore()

    def _paint_label(
        self, painter: QPainter, bounds: QRect, number: str, text: str, color_name: str
    ) -> None:
        direction = self._view.layoutDirection()
        flags = QStyle.visualAlignment(direction, Qt.AlignmentFlag.AlignVCenter)
        painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
        painter.setFont(create_interface_font(12))
        painter.setPen(get_color("accent"))
        painter.drawText(bounds, flags, number)
        inset = painter.fontMetrics().horizontalAdvance(number) + 7
        rest = QStyle.visualRect(direction, bounds, bounds.adjusted(inset, 0, 0, 0))
        painter.setPen(get_color(color_name))
        painter.drawText(
            rest,
            flags,
            painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rest.width()),
        )


class SceneList(QWidget):
    """It is hidden while the project is one scene without a file or media, like a plain text."""

    scene_added = Signal()  #: an empty one, which is selected

    def __init__(self, context: AppContext, controller: PlaybackController) -> None:
        super().__init__()
        self.setFixedWidth(PANEL_WIDTH)
        self._session = context.session
        self._is_updating = False
        self.view = view = QListView(uniformItemSizes=True)
        self._model = _SceneModel(self, self._session)
        self.thumbnails = Thumbnails(self, context, controller)
        self.thumbnails.changed.connect(view.viewport().update)
        view.setAccessibleName(tr("Scenes"))
        view.setProperty("kind", "scenes")
        view.setModel(self._model)
        view.setItemDelegate(_SceneDelegate(view, self._model, self.thumbnails))
        view.setDragDropMode(QListView.DragDropMode.InternalMove)
        view.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.selectionModel().currentRowChanged.connect(self._select_scene)
        QShortcut(
            QKeySequence("Del"),
            view,
            self._delete_scene,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        create_tool = partial(create_button, kind="icon")
        self._up_button = create_tool(
            tr("Move the scene up"), partial(self._move_scene, -1), icon="up", key="Ctrl+Shift+PgUp"
        )
        self._down_button = create_tool(
            tr("Move the scene down"),
            partial(self._move_scene, 1),
            icon="down",
            key="Ctrl+Shift+PgDown",
        )
        tools = create_row(
            create_tool(
                tr("Duplicate the scene"),
                self._duplicate_scene,
                icon="duplicate",
                key="Ctrl+Shift+D",
            ),
            self._up_button,
            self._down_button,
            create_tool(tr("Delete the scene"), self._delete_scene, icon="remove"),
            gap=4,
        )
        add_button = create_button(tr("Add a scene"), self.add_scene, icon="add")
        self.setLayout(create_column((view, 1), add_button, tools, gap=4))
        self._session.changed.connect(self.show_project)

    def add_scene(self) -> None:
        self._insert_scene(SceneConfig())
        self.scene_added.emit()

    def show_project(self) -> None:
        """Update the rows, the selection and the visibility."""
        document = self._session.document
        scenes, index = document.project.scenes, document.scene_index
        self._is_updating = True
        self._model.update_rows()
        self.view.setCurrentIndex(self._model.index(index))
        self._is_updating = False
        self._up_button.setEnabled(index > 0)
        self._down_button.setEnabled(index < len(scenes) - 1)
        self.setVisible(bool(scenes[1:] or scenes[0].media or document.file))

    def _select_scene(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_updating:
            self._session.select_scene(index.row())

    def _insert_scene(self, scene: SceneConfig) -> None:
        index = self._session.scene_index + 1
        self._session.apply_edit(edits.insert_scenes(self._session.project, index, [scene]), index)

    def _duplicate_scene(self) -> None:
        self._insert_scene(self._session.document.scene)

    def _delete_scene(self) -> None:
        self._session.apply_edit(
            edits.remove_scene(self._session.project, self._session.scene_index)
        )

    def _move_scene(self, offset: int) -> None:
        index = self._session.scene_index
        project = edits.move_scene(self._session.project, index, index + offset)
        self._session.apply_edit(project, index + offset)
