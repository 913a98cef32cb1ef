"""Routes for phrases, examples and videos, and for recognizing a clip and confirming the result."""

import io
import threading
from dataclasses import asdict
from typing import Annotated

import msgspec
from starlette.responses import Response

from avtts.core.emotions import list_emotion_and_style_names
from avtts.errors import NothingToSayError, RequestError
from avtts.lipread.preprocessing import LipSample, preprocess_video
from avtts.lipread.server.context import ApiContext, create_route
from avtts.lipread.store import Phrase
from avtts.lipread.store.profile import validate_phrase
from avtts.lipread.store.text_matching import phrase_to_ssml
from avtts.text import normalize

#: The page's longest recording is about 3 MB.
MAX_UPLOAD_BYTES = 20_000_000
#: Decoded frames take much memory, so at most two uploads are preprocessed at a time.
_preprocessing_semaphore = threading.Semaphore(2)


class _PhraseBody(msgspec.Struct):
    text: str
    emotion: str | None = None


class _ConfirmationBody(msgspec.Struct):
    phrase_id: Annotated[int, msgspec.Meta(ge=0, lt=2**62)] = msgspec.field(name="phrase")


def warm_caches(context: ApiContext, head: str) -> None:
    """Schedule the recogniser's fit, and a video of `head` for each phrase that has an example."""
    enrolled = [phrase for phrase in context.profile.list_phrases() if phrase.examples]
    context.services.video_cache.prefetch_videos(context.profile, enrolled, head)
    _schedule_fit(context)


def list_phrases(context: ApiContext) -> list[Phrase]:
    return context.profile.list_phrases()


def add_phrase(context: ApiContext) -> dict[str, object]:
    """Add a phrase. An existing one is reported, and keeps its emotion unless the body has one."""
    body = context.parse_json(_PhraseBody)
    if body.emotion and body.emotion not in list_emotion_and_style_names():
        raise RequestError(
            "the emotion {emotion} is unknown; reload the page",
            code="unknown_phrase_emotion",
            emotion=body.emotion,
        )
    text = validate_phrase(body.text)
    try:
        normalize(phrase_to_ssml(text))
    except NothingToSayError as error:
        raise RequestError("{cause}", code="unpronounceable_phrase", cause=error) from error
    phrase, previous = context.profile.add_phrase(text, body.emotion)
    context.services.video_cache.prefetch_videos(context.profile, [phrase], context.account.head)
    return asdict(phrase) | {"already_existed": previous is not None}


def delete_phrase(context: ApiContext) -> None:
    context.profile.delete_phrase(context.get_path_id("phrase_id"))
    _schedule_fit(context)


def get_phrase_video(context: ApiContext) -> Response:
    phrase = _get_requested_phrase(context)
    video = context.services.video_cache.get_video(context.profile, phrase, context.account.head)
    return Response(video, media_type="video/mp4")


def list_examples(context: ApiContext) -> list[int]:
    return context.profile.list_example_ids(_get_requested_phrase(context).id)


def add_example(context: ApiContext) -> Phrase:
    phrase = _get_requested_phrase(context)
    context.profile.add_examples(phrase.id, [_preprocess_upload(context).face_clip])
    context.services.video_cache.prefetch_videos(context.profile, [phrase], context.account.head)
    _schedule_fit(context)
    return context.profile.get_phrase(phrase.id)


def get_example(context: ApiContext) -> Response:
    face_clip = context.profile.get_face_clip(context.get_path_id("example_id"))
    return Response(face_clip, media_type="video/mp4")


def delete_example(context: ApiContext) -> None:
    context.profile.delete_example(context.get_path_id("example_id"))
    _schedule_fit(context)


def create_attempt(context: ApiContext) -> dict[str, object]:
    """Recognize the uploaded clip."""
    sample = _preprocess_upload(context)
    attempt_id, recognition = context.recognition_session.recognise_sample(sample)
    return {"attempt": attempt_id, "phrases": recognition.phrases, "sure": recognition.sure}


def confirm_attempt(context: ApiContext) -> int:
    """Return the id of the new example. Deleting it undoes the choice, even after a restart."""
    phrase_id = context.parse_json(_ConfirmationBody).phrase_id
    _schedule_fit(context)
    attempt_id = context.request.path_params["attempt_id"]
    return context.recognition_session.confirm_attempt(attempt_id, phrase_id)


def _get_requested_phrase(context: ApiContext) -> Phrase:
    return context.profile.get_phrase(context.get_path_id("phrase_id"))


def _preprocess_upload(context: ApiContext) -> LipSample:
    with _preprocessing_semaphore:
        return preprocess_video(io.BytesIO(context.body))


def _schedule_fit(context: ApiContext) -> None:
    """Refit the recogniser after the response, so that neither this request nor the next waits."""
    context.background_tasks.add_task(context.recognition_session.phrasebook.fit_recogniser)


ROUTES = [
    create_route("GET /phrases", list_phrases),
    create_route("POST /phrases", add_phrase),
    create_route("DELETE /phrases/{phrase_id:int}", delete_phrase),
    create_route("GET /phrases/{phrase_id:int}/video", get_phrase_video),
    create_route("GET /phrases/{phrase_id:int}/examples", list_examples),
    create_route(
        "POST /phrases/{phrase_id:int}/examples", add_example, max_body_bytes=MAX_UPLOAD_BYTES
    ),
    create_route("GET /examples/{example_id:int}", get_example),
    create_route("DELETE /examples/{example_id:int}", delete_example),
    create_route("POST /attempts", create_attempt, max_body_bytes=MAX_UPLOAD_BYTES),
    create_route("PUT /attempts/{attempt_id}", confirm_attempt),
]
