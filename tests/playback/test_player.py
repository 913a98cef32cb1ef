import time
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate, resample_poly, welch

import avtts
from avtts.core.emotions import Emotion
from avtts.face.idle import IdleAnimator
from avtts.playback import NoiseMix, Player, UtteranceBuffer
from avtts.playback.audio_output import SilentClock

TEXT = "صباح الخير. كيف حالك؟"


def wait_until(is_done, step, timeout=30):
    deadline = time.monotonic() + timeout
    while not is_done():
        assert time.monotonic() < deadline
        step()
        time.sleep(0.005)


def prefetch_buffer(buffer, position=0.0):
    wait_until(
        lambda: buffer.get_buffered_end(position) > position + 8, lambda: buffer.prefetch(position)
    )
    return buffer


def play_to_end(player):
    wait_until(lambda: not player.is_playing, player.update)


@pytest.fixture(scope="module")
def clip():
    return avtts.speak(TEXT, rate=1.5)


@pytest.fixture(scope="module")
def buffer(clip):
    with closing(prefetch_buffer(UtteranceBuffer(clip))) as ready:
        yield ready


@pytest.fixture(scope="module")
def audio(clip):
    return np.concatenate([utterance.samples for utterance in clip])


@given(start_index=st.integers(0, 50_000), count=st.integers(1, 20_000))
def test_buffer_returns_clip_samples_then_silence(buffer, audio, start_index, count):
    expected = np.pad(audio, (0, 70_000))[start_index : start_index + count]
    assert np.array_equal(buffer.read_samples(start_index, count), expected)


def test_buffer_returns_clip_poses_and_holds_last(clip, buffer):
    second = list(clip)[1].animation(60)
    frame = second.frames[20]
    assert buffer.get_pose(frame / 60) == second.get_pose(frame)
    assert buffer.get_pose(1000) == buffer.get_pose(clip.duration) is not None


def test_buffer_seeks_forward_and_backward():
    with closing(UtteranceBuffer(avtts.speak("نعم. " * 60))) as long_buffer:
        assert long_buffer.get_pose(40) is None
        assert prefetch_buffer(long_buffer, 40).get_pose(40)
        assert long_buffer.get_pose(0.3) is None
        assert prefetch_buffer(long_buffer, 0).get_pose(0.3)


def test_unseekable_buffer_discards_played_utterances():
    with closing(UtteranceBuffer(avtts.speak("نعم. " * 60), seekable=False)) as long_buffer:
        for position in range(0, 36, 4):
            prefetch_buffer(long_buffer, position)
        assert long_buffer.utterances[0].start > 20
        assert not long_buffer.is_complete


def test_player_plays_only_the_span_once(buffer, audio, record_audio):
    word, player = buffer.utterances[1].words[0], Player(buffer)
    with record_audio() as recordings:
        player.play((word.start, word.end))
        play_to_end(player)
    resampled = resample_poly(audio, 16_000, buffer.utterances[0].sample_rate)
    sent = resampled[round(word.start * 16_000) : round(word.end * 16_000)]
    assert recordings[0] @ recordings[0] == pytest.approx(sent @ sent, rel=0.25)
    assert correlate(recordings[0], sent).max() > 0.5 * (sent @ sent)
    assert player.position == word.end


def test_player_resumes_from_paused_position(buffer, record_audio):
    player = Player(buffer)
    player.play()
    wait_until(lambda: player.position > 0.3, player.update)
    player.pause()
    paused_position = player.position
    time.sleep(0.1)
    player.update()
    assert (player.position, player.get_pose(lookahead_seconds=0.2)) == (
        paused_position,
        buffer.get_pose(paused_position),
    )
    player.play()
    player.update()
    assert paused_position <= player.position < buffer.duration
    player.pause()


def test_muted_player_loops_silently(buffer, record_audio):
    player, positions = Player(buffer), []
    player.mix, player.loop = NoiseMix(muted=True), True
    with record_audio() as recordings:
        player.play((0.3, 0.5))
        wait_until(
            lambda: (np.diff(positions) < 0).sum() == 2,
            lambda: (player.update(), positions.append(player.position)),
        )
        player.pause()
    assert (min(positions), max(positions)) == (0.3, 0.5)
    assert not recordings[0].any()


def test_player_raises_error_from_later_utterance(clip, record_audio):
    def iter_then_fail():
        yield from clip
        raise avtts.InputError("the strength is too great")

    with closing(Player(UtteranceBuffer(iter_then_fail()))) as player:
        player.play()
        with pytest.raises(avtts.InputError, match="strength"):
            play_to_end(player)


def test_silent_clock_advances_and_stalls_at_buffered_end():
    clock = SilentClock(lambda _: 2.2, start=2.0)
    time.sleep(0.05)
    assert 2.05 <= clock.get_position() <= 2.2
    time.sleep(0.2)
    assert clock.get_position() == 2.2


@pytest.mark.parametrize("decibels", [12, 0, -18])
def test_noise_mix_has_requested_snr_and_is_no_louder(audio, decibels):
    speech, mix = (
        audio[np.convolve(audio**2, np.ones(400) / 400, "same") > 1e-4],
        NoiseMix(False, decibels),
    )
    noise = mix.apply(np.zeros_like(speech), 0, 16_000)
    mixed = mix.apply(speech, 0, 16_000)
    assert 20 * np.log10((mixed - noise).std() / noise.std()) == pytest.approx(decibels, abs=3)
    assert mixed.std() < 1.4 * speech.std()
    frequencies_hz, power = welch(noise, 16_000)
    assert (
        power[(frequencies_hz > 200) & (frequencies_hz < 500)].mean()
        > 30 * power[frequencies_hz > 3000].mean()
    )


def test_idle_animation_blinks_and_sways_with_still_jaw():
    idle_animator = IdleAnimator(Emotion.parse("joy"))
    poses = [idle_animator.get_pose(frame / 30) for frame in range(30 * 30)]
    curve = {name: np.array([pose[name] for pose in poses]) for name in poses[0]}
    assert 3 <= (np.diff(curve["blink"] > 0.9, prepend=False)).sum() / 2 <= 20
    assert np.ptp(curve["head_right"]) > 0.5
    assert np.abs(np.diff(curve["head_right"])).max() < 0.3
    assert curve["emotion.zygomatic"].min() > 0.3
    assert np.ptp(curve["jaw"]) < 0.1
