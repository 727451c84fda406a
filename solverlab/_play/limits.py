"""How much the playground takes on. The commands go much further."""

MAX_KNIGHT_SIDE = 12
MAX_GAME_SIDE = 8
MAX_MAZE_SIDE = 200

MAX_BODY_BYTES = 2**20
MAX_FILE_BYTES = 2**19  # it travels as base64, within a body

MAX_SECONDS = 5.0
MEMORY_BYTES = 2**28
MAX_JOBS = 8
RACE_SEEDS = 5  # for the carvers, whose work depends on the seed
