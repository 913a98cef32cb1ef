"""Speed and memory of inversion, recognition and alignment, on a short and a long recording.

    python benchmarks/inversion_speed.py [--minutes 1 10]

The input is repeated speech of the built-in voice. Speed is audio time divided by CPU time.
Memory is the peak that Python and NumPy allocate, taken in a second pass, since tracing is slow.
"""

import argparse
import time
import tracemalloc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat

import numpy as np
from scipy.signal import resample_poly

from avtts.dsp.types import Float32Array
from avtts.listen.alignment import align_transcript, recognize_phones
from avtts.listen.frontend import SAMPLE_RATE
from avtts.listen.inversion import Inverter, invert_stream
from avtts.prosody import compose
from avtts.text import read
from avtts.voices import load_voice

TEXT = "افتتحت الوزارة ثلاث مدارس جديدة في شمال البلاد. تأخرت الرحلة ساعتين بسبب الضباب الكثيف."
_LIVE_BLOCK_SAMPLES = SAMPLE_RATE // 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 5])
    options = parser.parse_args()
    voice, sentences = load_voice(), list(read(TEXT))
    samples = np.hstack(
        [voice.synthesise(x) for x in compose(sentences, base_pitch=voice.base_pitch)]
    )
    samples = resample_poly(samples, SAMPLE_RATE, voice.sample_rate)

    def iter_log_probs(repeat_count: int) -> Iterator[Float32Array]:
        return (block.phone_log_probs for block in invert_stream(repeat(samples, repeat_count)))

    def run_live(repeat_count: int) -> Iterable[object]:
        blocks = np.array_split(samples, len(samples) // _LIVE_BLOCK_SAMPLES)
        return map(Inverter(live=True).push, chain.from_iterable(repeat(blocks, repeat_count)))

    jobs: dict[str, Callable[[int], Iterable[object]]] = {
        "network": lambda repeat_count: invert_stream(repeat(samples, repeat_count)),
        "network, live in 20 ms blocks": run_live,
        "hmm": lambda repeat_count: invert_stream(repeat(samples, repeat_count), "hmm"),
        "network and phonemes": lambda repeat_count: recognize_phones(iter_log_probs(repeat_count)),
        "network and alignment": lambda repeat_count: align_transcript(
            iter_log_probs(repeat_count), chain.from_iterable(repeat(sentences, repeat_count))
        ),
    }
    print("| Job | Minutes | Times real time | Peak memory, MB |\n|---|---|---|---|")
    for name, job in jobs.items():
        deque(job(1), 0)
        for minutes in options.minutes:
            repeat_count = max(round(60 * minutes * SAMPLE_RATE / len(samples)), 1)
            start = time.process_time()
            deque(job(repeat_count), 0)
            speed = repeat_count * len(samples) / SAMPLE_RATE / (time.process_time() - start)
            tracemalloc.start()
            deque(job(repeat_count), 0)
            peak_bytes = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"| {name} | {minutes:g} | {speed:.0f} | {peak_bytes / 1e6:.0f} |")


if __name__ == "__main__":
    main()
