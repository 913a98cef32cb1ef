from .errors import NoFaceError as NoFaceError
from .errors import NoMovementError as NoMovementError
from .errors import NothingEnrolledError as NothingEnrolledError
from .errors import VideoError as VideoError
from .phrasebook import Phrasebook as Phrasebook
from .phrasebook import Recognition as Recognition
from .store import Store as Store
from .store_profile import Phrase as Phrase
