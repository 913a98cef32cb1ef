# Speaking styles, in the format of emotions.yaml. A style is valid wherever an emotion is, but it
# is never an answer in emotion recognition or in the perception test.
version: 1

# Brisk and projected, with firm accents, a full final fall, a level gaze and a steady head.
news:
  names: [أخبار, إخباري]
  voice:
    pitch: 0.5
    accent_height: 1.1
    accent_peak: 0.6
    ending: -0.5
    length: 0.94
    pause_length: 0.9
    loudness: 1
    accent_loudness: 1.5
    fade: 1
    effort: 1.5
  face:
    muscles: {zygomatic: 0.08, frontalis_outer: 0.05}
    accent:
      muscles: {frontalis_inner: 0.16, frontalis_outer: 0.3}
      angles: {head_up: -1.9}
    articulation: 0.95
    sway: 0.7
    restlessness: 0.5
    blinks_per_minute: 15

# Slow and clear, with wide accents, long pauses, a slight smile and a wider jaw opening.
teaching:
  names: [تعليم, تعليمي]
  voice:
    pitch: 1
    range: 1.25
    accent_height: 1.25
    length: 1.14
    vowel_length: 1.1
    accent_length: 1.2
    final_length: 1.55
    pause_length: 1.7
    accent_loudness: 1.5
    fade: 1.5
  face:
    muscles: {zygomatic: 0.3, oculi: 0.12, frontalis_inner: 0.1, frontalis_outer: 0.15}
    angles: {head_tilt: 1}
    accent:
      muscles: {frontalis_inner: 0.22, frontalis_outer: 0.35}
      angles: {head_up: -2.1}
    articulation: 1.05
    sway: 1.15
    restlessness: 0.8
