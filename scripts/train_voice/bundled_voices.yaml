# The bundled voices. Each mixes the speaker embeddings of bundled.py, so that none passes for a
# performer: benchmarks/voice_similarity.py must give at most 0.85. The first is the default.
builtin:
  mix: {male2: 0.6, synthetic: 0.4}
  base_pitch: 125
  formant_ratio: 1.0
  fourth_formant_hz: 3750
builtin-female:
  mix: {female: 0.92, male1: 0.08}
  base_pitch: 205
  formant_ratio: 1.09
  fourth_formant_hz: 3500
builtin-2:
  mix: {male1: 0.45, male2: 0.4, synthetic: 0.15}
  base_pitch: 157
  formant_ratio: 1.0
  fourth_formant_hz: 3750
builtin-female-2:
  mix: {female: 0.55, male2: 0.25, synthetic: 0.2}
  base_pitch: 228
  formant_ratio: 1.19
  fourth_formant_hz: 3600
builtin-child:
  mix: {female: 0.8, male2: 0.2}
  base_pitch: 285
  formant_ratio: 1.3
  fourth_formant_hz: 3550
builtin-elder:
  mix: {male1: 0.5, male2: 0.5}
  base_pitch: 108
  formant_ratio: 0.93
  fourth_formant_hz: 3600
