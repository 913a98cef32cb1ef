# The intonation of each kind of sentence, in semitones. docs/prosody.md describes the blending.
#   register: the median F0, relative to that of a statement
#   line:     the baseline under the accents, at equal intervals from the first phoneme to the last
#   accent:   the height of a normal pitch accent
#   ending:   the boundary tone: the rise or fall after the last accent
version: 1

# The syllable count at which membership in each length class is 1. It is linear between them.
syllables: {short: 4, medium: 14, long: 32}

kinds:
  # Steady declination. A long sentence starts higher, and declines more slowly per syllable.
  statement:
    short:  {register: 0.0, line: [0.2, 0.2, 0.1, 0.0, -0.2, -0.5], accent: 2.8, ending: -4.3}
    medium: {register: 0.0, line: [0.5, 0.7, 0.3, -0.1, -0.5, -1.0], accent: 3.0, ending: -3.8}
    long:   {register: 0.0, line: [0.9, 0.7, 0.2, -0.1, -0.5, -1.2], accent: 3.0, ending: -3.8}

  # A peak on the negative particle, which comes early, then steep declination.
  negation:
    short:  {register: 0.3, line: [0.9, 1.0, 0.4, -0.2, -0.6, -0.9], accent: 3.2, ending: -4.8}
    medium: {register: 0.3, line: [1.4, 1.2, 0.3, -0.2, -0.8, -1.4], accent: 3.3, ending: -4.3}
    long:   {register: 0.2, line: [1.7, 1.0, 0.2, -0.2, -0.8, -1.5], accent: 3.3, ending: -4.0}

  # A rise-fall baseline with large accents, which stays high until a steep final fall.
  exclamation:
    short:  {register: 1.8, line: [0.0, 0.7, 1.0, 0.9, 0.3, -0.5], accent: 4.2, ending: -5.6}
    medium: {register: 1.6, line: [0.2, 1.1, 1.0, 0.6, 0.5, -0.3], accent: 4.0, ending: -5.4}
    long:   {register: 1.2, line: [0.6, 1.2, 0.6, 0.2, 0.2, -0.5], accent: 3.7, ending: -5.0}

  # A high start, then declination to a low point just before the final rise.
  yes/no question:
    short:  {register: 1.5, line: [1.2, 1.0, 0.3, -0.4, -0.9, -0.8], accent: 1.8, ending: 6.5}
    medium: {register: 1.2, line: [2.2, 1.9, 0.4, -0.7, -1.4, -1.3], accent: 2.3, ending: 7.0}
    long:   {register: 0.9, line: [2.4, 1.7, 0.4, -0.6, -1.4, -1.4], accent: 2.6, ending: 7.0}

  # The peak is on the question word; downstep follows, and a final fall like a statement's.
  question with a question word:
    short:  {register: 1.2, line: [1.4, 1.8, 1.0, 0.0, -0.8, -1.3], accent: 3.2, ending: -4.8}
    medium: {register: 1.0, line: [2.2, 1.8, 0.5, -0.2, -0.8, -1.3], accent: 3.2, ending: -4.3}
    long:   {register: 0.8, line: [2.6, 1.1, 0.2, -0.2, -0.7, -1.3], accent: 3.2, ending: -4.0}
