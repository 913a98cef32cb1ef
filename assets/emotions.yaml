# The prosody (`voice`) and facial expression (`face`) of each emotion. docs/prosody.md describes
# the keys of `voice`, and docs/emotions.md the other keys.
version: 1

neutral:
  names: [محايد, حياد, عادي]
  voice: {}
  face:
    muscles: {zygomatic: 0.16}
    accent:
      muscles: {frontalis_inner: 0.12, frontalis_outer: 0.25}
      angles: {head_up: -1.5}
    articulation: 0.9

joy:
  names: [فرح, سعادة, سرور, سعيد, happy, happiness, cheerful]
  voice:
    pitch: 5.5
    range: 1.7
    slope: -1.5
    ending: -1.5
    accent_height: 1.3
    last_accent: 0.75
    accent_width: 0.85
    accent_peak: 1.05
    length: 0.95
    vowel_length: 1.25
    accent_length: 1.15
    final_length: 1.15
    pause_length: 0.85
    loudness: 4
    fade: 0.5
    effort: 5.5
    breathiness: 0.05
  face:
    muscles: {zygomatic: 1.15, oculi: 0.8, frontalis_inner: 0.15, frontalis_outer: 0.2}
    angles: {jaw: 2.5, lower_lid: 5, head_up: 1, head_tilt: 1.5}
    accent:
      muscles: {frontalis_inner: 0.3, frontalis_outer: 0.35, zygomatic: 0.1}
      angles: {head_up: -2.2}
    articulation: 0.9
    sway: 1.4
    blinks_per_minute: 20
    blink_seconds: 0.22

sadness:
  names: [حزن, حزين, sad]
  voice:
    pitch: -0.2
    range: 0.65
    slope: 0.5
    ending: 1
    accent_peak: 0.4
    unsteadiness: 0.15
    length: 1.19
    vowel_length: 1.08
    final_length: 1.9
    pause_length: 1.3
    hesitation: 0.2
    loudness: -3
    fade: 1
    effort: -3
    breathiness: 0.6
    tremor: 0.1
  face:
    muscles: {frontalis_inner: 1.1, corrugator: 0.7, depressor_anguli: 0.9, mentalis: 0.6}
    angles: {upper_lid: 6, gaze_up: -3, head_up: -3, head_tilt: 2.5}
    accent:
      muscles: {frontalis_inner: 0.15, mentalis: 0.15}
      angles: {head_up: -0.8}
    articulation: 0.65
    sway: 0.6
    restlessness: 0.6
    blinks_per_minute: 15
    blink_seconds: 0.4

anger:
  names: [غضب, غاضب, angry]
  voice:
    pitch: 10.5
    range: 1.55
    slope: 0.5
    ending: -1.5
    accent_height: 1.2
    last_accent: 1.1
    accent_width: 0.9
    accent_peak: 0.3
    length: 0.9
    vowel_length: 1.08
    accent_length: 1.28
    pause_length: 0.7
    loudness: 7
    accent_loudness: 3.5
    fade: -4
    effort: 11.4
  face:
    muscles: {corrugator: 1.2, procerus: 1.1, levator_nasi: 0.55, levator_labii: 0.3, depressor_labii: 0.35, depressor_anguli: 0.3}
    angles: {upper_lid: -5, lower_lid: 7, head_up: -3}
    accent:
      muscles: {procerus: 0.2, levator_nasi: 0.2}
      angles: {head_up: -2.8, upper_lid: -3}
    articulation: 0.9
    sway: 0.7
    restlessness: 0.3
    blinks_per_minute: 10
    blink_seconds: 0.18

fear:
  names: [خوف, خائف, afraid, fearful, terrified]
  voice:
    pitch: 8
    range: 0.8
    slope: 1
    ending: 0.5
    accent_height: 0.85
    last_accent: 0.9
    unsteadiness: 0.2
    length: 0.88
    vowel_length: 0.95
    accent_length: 1.05
    pause_length: 1.3
    hesitation: 0.12
    loudness: 1
    fade: -5
    effort: 3.7
    breathiness: 0.15
    tremor: 0.4
  face:
    muscles: {frontalis_inner: 1.45, frontalis_outer: 0.6, corrugator: 1.05, risorius: 1.25, depressor_anguli: 0.35, depressor_labii: 0.75, levator_labii: 0.15}
    angles: {jaw: 7, upper_lid: -19, lower_lid: -1, head_up: -1}
    accent:
      muscles: {frontalis_inner: 0.15, risorius: 0.15}
      angles: {head_up: 0.8}
    articulation: 0.85
    sway: 1.1
    restlessness: 2.2
    blinks_per_minute: 26
    blink_seconds: 0.16

surprise:
  names: [دهشة, مفاجأة, اندهاش, مندهش, تعجب, surprised]
  voice:
    pitch: 9.5
    range: 2.25
    slope: 8.5
    ending: -5.5
    accent_height: 1.35
    accent_width: 1.05
    accent_peak: 0.9
    length: 1.18
    vowel_length: 1.25
    accent_length: 1.25
    loudness: 4
    fade: -1.5
    effort: 1
  face:
    muscles: {frontalis_inner: 1.15, frontalis_outer: 1.45, oris: 0.2, depressor_labii: 0.2}
    angles: {jaw: 10, upper_lid: -15.5, lower_lid: -1}
    accent:
      muscles: {frontalis_inner: 0.2, frontalis_outer: 0.2}
      angles: {head_up: 1.6}
    sway: 0.8
    restlessness: 0.4
    blinks_per_minute: 9
    blink_seconds: 0.18
