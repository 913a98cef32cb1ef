"""The pace of speech for learners, which is slower than the default one."""

#: A learner's full speed as a speaking rate: about 90 words per minute. Stored answers record their
#: speed relative to it, so it must not change.
LEARNER_RATE = 0.75


def speed_to_rate(speed: float) -> float:
    """Return the speaking rate for `speed`, a fraction of a learner's full speed."""
    return speed * LEARNER_RATE
