from .idling import Idler as Idler
from .loudspeaker import check_sound as check_sound
from .mixing import Mix as Mix
from .player import Player as Player
from .reel import Reel as Reel
from .window import play as play
