"""Arabic text and an emotion in, a talking head out.

>>> import avtts
>>> avtts.speak("نجحت في الامتحان!", emotion="joy").save("joy.mp4")
"""

import lazy_loader

# The names are listed in __init__.pyi and load when first used, so `avtts --help` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
