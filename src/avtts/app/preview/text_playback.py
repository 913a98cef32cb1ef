"""The transport bar that plays the text of an editor."""

from collections.abc import Callable, Iterable

from avtts import Utterance
from avtts.app.context import AppContext
from avtts.app.preview.transport_bar import TransportBar
from avtts.app.widgets.text_editor import TextEditor


class TextTransportBar(TransportBar):
    """`synthesize_text` maps the text of `editor` to its utterances."""

    def __init__(
        self,
        context: AppContext,
        editor: TextEditor,
        synthesize_text: Callable[[str], Iterable[Utterance]],
        name: str,
    ) -> None:
        super().__init__(context, editor, name)
        self._synthesize_text = synthesize_text
        editor.textChanged.connect(self._invalidate_text)
        editor.typing_paused.connect(self.load_if_stale)

    def _has_content(self) -> bool:
        return bool(self._editor.text.strip())

    def _synthesize(self) -> Iterable[Utterance]:
        return self._synthesize_text(self._editor.text)
