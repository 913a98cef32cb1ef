"""The PyTorch half of the trainer, and its agreement with NumPy synthesis."""

import numpy as np
import pytest
import soundfile

from avtts.core.score import Phone, Score
from avtts.voices.builtin.acoustic_features import (
    MODEL_SAMPLE_RATE,
    NEPERS_PER_DB,
    SourceEnvelopes,
    compute_envelope_frequencies,
)
from avtts.voices.builtin.acoustic_model import predict_acoustic_features
from avtts.voices.builtin.enhancement import create_blur_matrix
from avtts.voices.builtin.linguistic_features import (
    PhoneSegment,
    score_to_segments,
    segments_to_features,
)
from avtts.voices.builtin.postfilter import predict_envelope_detail
from avtts.voices.builtin.source_filter import SourceFilterVocoder
from avtts.voices.builtin.voice import BuiltinVoice
from avtts.voices.builtin.voice_file import VoiceFile
from scripts.train_voice import bundled
from scripts.train_voice.corpus import Utterance
from scripts.train_voice.dataset import SpeakerCorpus, build_dataset

pytestmark = pytest.mark.usefixtures("torch")

WORD = (("_", 60), ("s", 150), ("aa", 200), ("m", 100), ("ii", 200), ("_", 60))
SCORE = Score(tuple(Phone(name, ms, ((0.5, 140),)) for name, ms in WORD))
SEGMENTS = score_to_segments(SCORE)
FEATURES = segments_to_features(SEGMENTS)
F0_HZ = np.linspace(110, 190, len(FEATURES.segment_indices), dtype=np.float32)
BUNDLED = VoiceFile.load_bundled()
MODEL = BUNDLED.select_speaker("builtin")
VOCODER = SourceFilterVocoder(MODEL_SAMPLE_RATE, MODEL_SAMPLE_RATE)


def build_arrays(directory, samples, segments, speaker_count=1):
    soundfile.write(path := directory / "a.wav", samples, MODEL_SAMPLE_RATE, "FLOAT")
    return build_dataset([SpeakerCorpus([Utterance(segments, path)])] * speaker_count)


@pytest.fixture
def dataset(tmp_path):
    from scripts.train_voice.fitting.tensors import Dataset

    samples = BuiltinVoice(MODEL).synthesise(SCORE)
    return Dataset.from_arrays(build_arrays(tmp_path, samples, SEGMENTS))


def test_numpy_networks_match_pytorch(dataset, torch):
    from scripts.train_voice.fitting import networks

    def to_batches(*arrays):
        return [torch.tensor(array)[None] for array in arrays]

    embedding = MODEL.speaker.embedding
    frames = predict_acoustic_features(BUNDLED.weights, FEATURES, F0_HZ, embedding)
    acoustic, postfilter = networks.AcousticNetwork(dataset, 0), networks.PostfilterNetwork(dataset)
    both = torch.nn.ModuleDict({"acoustic": acoustic, "postfilter": postfilter})
    state = {name: torch.tensor(weight) for name, weight in BUNDLED.weights.items()}
    assert both.load_state_dict(state, strict=False) == (["postfilter.noise.weight"], [])
    both.eval().requires_grad_(False)
    segments = np.pad(FEATURES.segment_features, ((6, 6), (0, 0)), mode="edge")
    output = acoustic(
        *to_batches(
            segments, FEATURES.segment_indices + 6, FEATURES.position_features, F0_HZ, embedding
        )
    )
    envelope, aperiodicity, voicing, _ = networks.split_targets(output)
    np.testing.assert_allclose(envelope[0], frames.envelope, atol=1e-3)

    f0_hz, phonemes = to_batches(F0_HZ, FEATURES.segment_features[FEATURES.segment_indices])
    conditions = torch.cat([networks.encode_f0(f0_hz), phonemes], dim=2)
    expected = predict_envelope_detail(BUNDLED.weights, frames, FEATURES, F0_HZ)
    actual = postfilter(envelope, conditions, aperiodicity, voicing)
    np.testing.assert_allclose(actual[0], expected, atol=1e-3)


def test_postfilter_increases_formant_contrast():
    frames = predict_acoustic_features(BUNDLED.weights, FEATURES, F0_HZ, MODEL.speaker.embedding)
    detail = predict_envelope_detail(BUNDLED.weights, frames, FEATURES, F0_HZ)
    before, after = (
        (envelope - envelope @ create_blur_matrix(MODEL_SAMPLE_RATE)).std()
        for envelope in (frames.envelope, frames.envelope + detail)
    )
    assert after > 1.1 * before


@pytest.mark.parametrize("f0_hz", [90, 210])
def test_analysis_recovers_vocoder_input(tmp_path, f0_hz):
    from scripts.train_voice.fitting.analysis import extract_targets
    from scripts.train_voice.fitting.networks import split_targets
    from scripts.train_voice.fitting.tensors import Dataset

    frequencies_hz = compute_envelope_frequencies(MODEL_SAMPLE_RATE)
    expected = np.tile(np.cos(frequencies_hz * 2 * np.pi / 1500) - frequencies_hz / 3000, (100, 1))
    samples = VOCODER.synthesize_waveform(
        SourceEnvelopes(expected, expected - 6), np.full(100, f0_hz, np.float32)
    )
    dataset = Dataset.from_arrays(build_arrays(tmp_path, samples, [PhoneSegment("aa", 500)]))
    envelope, aperiodicity, voicing, _ = split_targets(extract_targets(dataset)[30:90])
    errors = (envelope.numpy() - expected[0])[:, (frequencies_hz > 300) & (frequencies_hz < 7000)]
    assert np.abs(errors - errors.mean()).mean() / NEPERS_PER_DB < 1.5
    assert float(dataset.f0_hz.median()) == pytest.approx(f0_hz, rel=0.005)
    assert voicing.all()
    assert aperiodicity.mean() < 0.1


def test_full_training_exports_working_voices(tmp_path):
    from scripts.train_voice.fitting.multi_speaker import train_networks

    arrays = build_arrays(
        tmp_path, BuiltinVoice(MODEL).synthesise(SCORE), SEGMENTS, speaker_count=6
    )
    checkpoint = train_networks(arrays, epochs=12, postfilter_step_count=2)
    recipe = bundled.Recipe({"female": 0.5, "male2": 0.5}, 140, 1.1, 3600)
    voice = BuiltinVoice(bundled.export_voices(checkpoint, {"a": recipe}).select_speaker("a"))
    samples = voice.synthesise(SCORE)
    fricative, vowel = (np.abs(np.fft.rfft(samples[ms * 24 :][:1200])) for ms in (110, 290))
    assert fricative.argmax() * 20 > 3000 > 1000 > vowel.argmax() * 20
