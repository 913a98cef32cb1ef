"""The Sounds page: a chart of phonemes by viseme, each played alone, in syllables and in words."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QPushButton, QScrollArea

from avtts.app.context import AppContext
from avtts.app.i18n import mark_translatable, tr
from avtts.app.lipreading.caption_view import CaptionView, CueIndicators
from avtts.app.pages import Page
from avtts.app.preview.playback_controller import PlaybackController
from avtts.app.preview.viewport import Viewport
from avtts.app.theme import create_reading_font
from avtts.app.widgets.display_names import create_speed_combo
from avtts.app.widgets.factories import (
    STRETCH,
    create_button,
    create_column,
    create_label,
    create_panel,
    create_row,
    set_button_title,
)
from avtts.practice.learner_pace import speed_to_rate
from avtts.practice.viseme_chart import (
    ISOLATED_DURATIONS_MS,
    VISEMES,
    ChartEntry,
    list_viseme_entries,
    load_chart,
)

#: Rows of visemes with their descriptions, from the lips to the throat and then the vowels.
ROWS: tuple[dict[int | None, str], ...] = (
    {
        2: mark_translatable("Lips closed"),
        9: mark_translatable("Lip to teeth"),
        4: mark_translatable("Tongue shows"),
    },
    {3: mark_translatable("Teeth close together")},
    {
        5: mark_translatable("Lips flared"),
        7: mark_translatable("Tongue taps"),
        10: mark_translatable("Tongue raised"),
    },
    {
        6: mark_translatable("Half open"),
        8: mark_translatable("Mouth open"),
        None: mark_translatable("No shape"),
    },
    {1: mark_translatable("Wide open"), 11: mark_translatable("Lips rounded")},
    {12: mark_translatable("Lips spread")},
)


class ChartPage(Page):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.controller = PlaybackController(self, context)
        self.entry = load_chart()["b"]
        self.letters: dict[str, QPushButton] = {}
        self._group = QButtonGroup(self)
        tiles = [
            create_row(
                *(
                    (self._create_tile(*x), 2 + len(list_viseme_entries(x[0])))
                    for x in item.items()
                ),
                gap=6,
            )
            for item in ROWS
        ]
        self._scroll_area = scroll_area = QScrollArea(widgetResizable=True)
        scroll_area.setWidget(create_panel(create_column(*((item, 1) for item in tiles), gap=6)))
        scroll_area.setMinimumWidth(434)
        scroll_area.setMaximumWidth(640)
        scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)

        self._speed = create_speed_combo(0.75)
        self._speed.setFixedWidth(180)
        context.settings.bind("chart/speed", self._speed)
        self.caption = CaptionView(self.controller)
        alone = create_button(
            tr("Alone"), self._play_isolated, icon="play", kind="primary", key="Ctrl+Return"
        )
        self._syllables, self.words = self._create_example_buttons(), self._create_example_buttons()
        viewports = create_row(
            (Viewport(context, self.controller, "chart-mouth", tr("The mouth"), "mouth"), 1),
            (
                Viewport(
                    context, self.controller, "chart-inside", tr("Inside the mouth"), "inside"
                ),
                1,
            ),
        )
        preview_layout = create_column(
            (viewports, 8),
            (self.caption, 2),
            CueIndicators(self.controller),
            create_row(*((item, 1) for item in (alone, *self._syllables))),
            create_row(*((item, 1) for item in self.words)),
        )
        heading = create_row(
            create_label(tr("Sounds by the shape of the mouth"), "title"), STRETCH, self._speed
        )
        self.setLayout(
            create_column(
                heading, create_row((scroll_area, 2), (create_panel(preview_layout), 3), gap=14)
            )
        )
        self._select_entry(self.entry)

    def activate_page(self) -> None:
        self.letters[self.entry.phoneme].setChecked(True)
        self.letters[self.entry.phoneme].setFocus()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        """Scale the letter buttons to the largest size at which the fullest row fits."""
        max_entry_count = max(len(list_viseme_entries(viseme)) for viseme in VISEMES)
        side = min(
            (self._scroll_area.width() - 48) // max_entry_count,
            self._scroll_area.height() // len(ROWS) - 46,
        )
        for letter in self.letters.values():
            letter.ensurePolished()
            letter.setFixedSize(side, side)
            letter.setFont(create_reading_font(round(0.6 * side)))

    def _create_tile(self, viseme: int | None, description: str) -> QFrame:
        title = f"{viseme} · {tr(description)}" if viseme else tr(description)
        entries = list_viseme_entries(viseme)
        for entry in entries:
            letter = create_button(entry.letter, partial(self._select_entry, entry), kind="letter")
            letter.setAccessibleDescription(title)
            letter.setToolTip(entry.phoneme)
            letter.setCheckable(True)
            self._group.addButton(letter)
            self.letters[entry.phoneme] = letter
        letters = create_row(*(self.letters[entry.phoneme] for entry in entries), STRETCH, gap=2)
        return create_panel(
            create_column(STRETCH, create_label(title, "hint"), letters, STRETCH, gap=2, margin=6),
            "card",
        )

    def _create_example_buttons(self) -> list[QPushButton]:
        examples = [create_button("", None, kind="arabic") for _ in range(3)]
        for example in examples:
            example.clicked.connect(partial(self._play_example, example))
        return examples

    def _select_entry(self, entry: ChartEntry) -> None:
        self.entry = entry
        for examples, texts in ((self._syllables, entry.syllables), (self.words, entry.words)):
            for index, example in enumerate(examples):
                example.setVisible(index < len(texts))
                set_button_title(example, texts[index] if index < len(texts) else "")
        self._play_isolated()

    def _play_isolated(self) -> None:
        """Play the isolated phoneme, and then hold its mouth shape."""
        self.caption.fallback_text = self.entry.letter
        self.controller.load(
            self.context.speaker.synthesize_score(self.entry.create_isolated_score)
        )
        lead_ms, hold_ms, _ = ISOLATED_DURATIONS_MS
        middle = (lead_ms + hold_ms / 2) / 1000
        if self.isVisible():
            self.controller.play(hold_at=middle)
        else:
            self.controller.seek(middle)

    def _play_example(self, example: QPushButton) -> None:
        self.controller.load(
            self.context.speaker.synthesize_text(
                example.text(), rate=speed_to_rate(self._speed.currentData())
            )
        )
        self.controller.play()
