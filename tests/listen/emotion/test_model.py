"""The scores of the bundled model, against a direct evaluation with SciPy."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from avtts.listen.emotion.gmm import OUT_OF_BOUNDS_LOG_PENALTY
from avtts.listen.emotion.model import FEATURE_EXTRACTORS, load_default_model
from avtts.listen.emotion.voice_activity import detect_speech
from avtts.listen.frontend import SAMPLE_RATE


def compute_reference_gmm_scores(gmms, frames):
    """Return the mean log density of `frames` for each class, in double precision."""
    if not len(frames):
        return np.zeros(len(gmms.means))
    values = frames.astype(float)[:, None, None]
    log_pdfs = norm.logpdf(values, gmms.means, np.sqrt(gmms.variances)).sum(axis=3)
    is_out_of_bounds = (frames[:, None] > gmms.upper_bounds).any(axis=2)
    log_densities = logsumexp(log_pdfs + gmms.log_weights, axis=2)
    return (log_densities + OUT_OF_BOUNDS_LOG_PENALTY * is_out_of_bounds).mean(axis=0)


def compute_reference_scores(model, speech):
    """Return the scores of `speech`, of shape (streams, emotions)."""
    prosody, voiced, unvoiced, cepstra = (
        extract(speech) for extract in FEATURE_EXTRACTORS.values()
    )
    assert all(np.isfinite(features).all() for features in (prosody, voiced, unvoiced, cepstra))
    clipped = np.clip(prosody, model.prosody.feature_min, model.prosody.feature_max).astype(float)
    is_high = cepstra[0, 0] > model.cepstra.log_f0_threshold
    cepstral_gmms = model.cepstra.high_pitch if is_high else model.cepstra.low_pitch
    return [
        logsumexp(model.prosody.coefficients @ clipped + model.prosody.intercepts, axis=0),
        compute_reference_gmm_scores(model.voiced, voiced),
        compute_reference_gmm_scores(model.unvoiced, unvoiced),
        compute_reference_gmm_scores(cepstral_gmms, cepstra[:, 1:]),
    ]


@given(st.integers(0, 2 * SAMPLE_RATE), st.integers(0, SAMPLE_RATE), st.sampled_from([1, 1000]))
@example(SAMPLE_RATE // 2, SAMPLE_RATE, 1)
def test_predict_probabilities_matches_reference_on_any_excerpt(
    synthesize_speech, start, length, gain
):
    speech = detect_speech((synthesize_speech("anger")[start : start + length] * gain).clip(-1, 1))
    if speech is None:
        assert length < SAMPLE_RATE or gain > 1, "one second of undistorted speech is detected"
        return
    model = load_default_model()
    scores = compute_reference_scores(model, speech)
    methods = ("fusion", "prosody", "wavelet", "truncated")  # the rows of the stored weights
    for method, weights in zip(methods, model.fusion_weights, strict=True):
        expected = softmax(weights @ scores + model.log_priors)
        assert model.predict_probabilities(speech, method) == pytest.approx(expected, abs=3e-3)
