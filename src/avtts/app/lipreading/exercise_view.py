"""A practice round: the head speaks, the learner answers, and a mistake is shown side by side."""

from dataclasses import dataclass, replace
from random import Random

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from avtts import AvttsError, Emotion
from avtts.app.context import AppContext
from avtts.app.i18n import isolate_direction, tr
from avtts.app.lipreading.question_view import QuestionView
from avtts.app.preview.playback_controller import PlaybackController
from avtts.app.preview.viewport import Viewport
from avtts.app.theme import create_reading_font
from avtts.app.widgets.display_names import get_emotion_title
from avtts.app.widgets.factories import create_button, create_column, create_label, create_row
from avtts.practice.exercise import AudioCondition, Choice, Question, generate_question
from avtts.practice.items import Item, Level
from avtts.practice.learner_pace import speed_to_rate
from avtts.practice.progress_store import ProgressStore

QUESTIONS_PER_ROUND = 10
#: The signal-to-noise ratio of a noisy round, at which audio alone gives only some words.
NOISY_SNR_DB = -9


@dataclass(frozen=True)
class Lesson:
    learner: str
    level: Level
    items: list[Item]
    audio_condition: AudioCondition
    rate: float
    view: str


class _HeadPanel(QWidget):
    """A viewport with its own playback controller and a title."""

    def __init__(self, context: AppContext, name: str, title: str) -> None:
        super().__init__()
        self.controller = PlaybackController(self, context)
        self.viewport = Viewport(context, self.controller, name, title, "mouth")
        self.title = create_label(wrap=True)
        self.title.setFont(create_reading_font(22))
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(create_column((self.viewport, 1), self.title, gap=0))


class ExerciseView(QWidget):
    ended = Signal(int, list)  #: the answered count, and the titles of the missed items

    def __init__(self, context: AppContext, records: ProgressStore) -> None:
        super().__init__()
        self.question: Question | None = None
        self.spoken_panel = _HeadPanel(context, "spoken", tr("What was said"))
        self.chosen_panel = _HeadPanel(context, "chosen", tr("What you chose"))
        self._context, self._records, self._rng = context, records, Random()
        self._answered_count = 0
        self._missed: list[str] = []
        self._is_answered = False
        self._next_button = create_button(
            tr("Next"), self._request_question, kind="primary", key="Return"
        )
        self.quiz = QuestionView(
            (create_row((self.spoken_panel, 1), (self.chosen_panel, 1)), 1), self._next_button
        )
        self.quiz.answered.connect(self._grade_answer)
        self.quiz.play_requested.connect(self._play)
        self.quiz.end_requested.connect(self._end_round)
        self.spoken_panel.controller.finished.connect(self._play_chosen_answer)
        self.spoken_panel.controller.audio_unavailable.connect(
            self._continue_without_audio, Qt.ConnectionType.QueuedConnection
        )
        self.setLayout(create_column(self.quiz))

    def start_lesson(self, lesson: Lesson) -> None:
        self._answered_count, self._missed = 0, []
        self._apply_lesson(lesson)

    def _continue_without_audio(self) -> None:
        """Switch to silent questions, since one with audio may offer visually identical answers."""
        self._context.show_message(
            tr("There is no sound device, so this round goes on with the lips alone.")
        )
        self._apply_lesson(replace(self.lesson, audio_condition=AudioCondition.SILENT))

    def _apply_lesson(self, lesson: Lesson) -> None:
        self.lesson = lesson
        for panel in (self.spoken_panel, self.chosen_panel):
            panel.viewport.view = "front" if lesson.level is Level.EMOTIONS else lesson.view
            noise = NOISY_SNR_DB if lesson.audio_condition is AudioCondition.NOISY else None
            panel.controller.set_mix(
                muted=lesson.audio_condition is AudioCondition.SILENT, snr_db=noise
            )
        self._request_question()

    def _request_question(self) -> None:
        if self._answered_count == QUESTIONS_PER_ROUND:
            self._end_round()
            return
        lesson, self.question, self._is_answered = self.lesson, None, False
        for widget in (self._next_button, self.chosen_panel, self.spoken_panel.title):
            widget.hide()
        self._stop_playback()

        def create_question() -> Question:
            history = self._records.get_history(lesson.learner, lesson.level)
            return generate_question(
                lesson.level, lesson.audio_condition, lesson.items, history, self._rng
            )

        self._context.task_runner.submit(
            self, create_question, self._show_question, self._abort_round
        )

    def _show_question(self, question: Question) -> None:
        if self.isHidden():  # the round was ended meanwhile
            return
        self.question = question
        self._seed = self._rng.randrange(1000)
        self._load_choice(self.spoken_panel, question.answer)
        names = [choice.name for choice in question.choices]
        is_emotion = question.level is Level.EMOTIONS
        self.quiz.show_question(
            self._answered_count + 1, QUESTIONS_PER_ROUND, names, is_emotion=is_emotion
        )

    def _load_choice(self, panel: _HeadPanel, choice: Choice) -> None:
        emotion, rate = Emotion.parse(choice.emotion), speed_to_rate(self.lesson.rate)
        utterances = self._context.speaker.synthesize_text(
            choice.item.text, emotion=emotion, rate=rate, seed=self._seed
        )
        panel.controller.load(utterances)

    def _grade_answer(self, index: int) -> None:
        if (question := self.question) is None or self._is_answered:
            return
        lesson, chosen = self.lesson, question.choices[index]
        is_right, self._is_answered = chosen == question.answer, True
        self._answered_count += 1
        self._context.task_runner.submit(
            self, lambda: self._records.add_answer(lesson.learner, question, chosen, lesson.rate)
        )
        self.quiz.cancel_playback()
        self.quiz.answers[index].show_grade(is_right=is_right)
        self.quiz.answers[question.choices.index(question.answer)].show_grade(is_right=True)
        self._next_button.show()
        self._next_button.setFocus()
        if is_right:
            self.quiz.show_prompt(tr("That is right."))
            return
        self._missed.append(self._format_title(question.answer))
        self.quiz.show_prompt(tr("Not quite. Compare the two."))
        self.spoken_panel.title.setText(
            tr("Said: {text}", text=self._format_title(question.answer))
        )
        self.chosen_panel.title.setText(tr("You chose: {text}", text=self._format_title(chosen)))
        for widget in (self.chosen_panel, self.chosen_panel.title, self.spoken_panel.title):
            widget.show()
        self._load_choice(self.chosen_panel, chosen)
        self.quiz.schedule_playback()

    def _format_title(self, choice: Choice) -> str:
        is_emotion = self.lesson.level is Level.EMOTIONS
        return isolate_direction(get_emotion_title(choice.name) if is_emotion else choice.name)

    def _play(self) -> None:
        """Play both heads together if silent. With audio, the second follows the first."""
        panels = [panel for panel in (self.spoken_panel, self.chosen_panel) if panel.isVisible()]
        if not all(panel.viewport.is_ready for panel in panels):
            self.quiz.schedule_playback()
        elif self.question:
            self._stop_playback()
            for panel in (
                panels if self.lesson.audio_condition is AudioCondition.SILENT else panels[:1]
            ):
                panel.controller.play()

    def _play_chosen_answer(self) -> None:
        if (
            self.chosen_panel.isVisible()
            and self.lesson.audio_condition is not AudioCondition.SILENT
        ):
            self.chosen_panel.controller.play()

    def _stop_playback(self) -> None:
        self.quiz.cancel_playback()
        self.spoken_panel.controller.stop()
        self.chosen_panel.controller.stop()

    def _abort_round(self, error: AvttsError) -> None:
        self._context.report_error(error)
        self._end_round()

    def _end_round(self) -> None:
        self._stop_playback()
        self.ended.emit(self._answered_count, self._missed)
