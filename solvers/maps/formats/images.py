"""Maps that are pictures: dark is a wall, or else a ROS map's YAML says what is."""

import io
import re
import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, shown, unknown
from ...io import parse
from ..scenario import MAX_TILES, Sheet, check_size
from .mapfile import MapFile

SUFFIXES = (".png", ".pgm", ".pbm", ".ppm", ".pnm", ".bmp", ".gif", ".jpg", ".jpeg")

_FORMATS = ("PNG", "PPM", "BMP", "GIF", "JPEG")
_SIGNATURE = re.compile(rb"\x89PNG|P[456]\s+[#\d]")
_MAX_YAML_LENGTH = 2**16
_MODES = ("trinary", "scale", "raw")
_UNKNOWN_GREY = 205  # as ROS saves a tile that it has not seen
_SAVERS_THRESHOLD = 0.25  # ROS 2 writes this beside that grey, which then reads as free

Shades = NDArray[np.uint8]  # from 0, black or clear, to 255


class RosMap(NamedTuple):
    image: str
    negate: bool
    free_thresh: float
    mode: str


def is_picture(name: str, data: bytes) -> bool:
    return name.lower().endswith(SUFFIXES) or bool(_SIGNATURE.match(data))


def is_ros_map(name: str, text: str) -> bool:
    is_yaml = name.lower().endswith((".yaml", ".yml")) or "free_thresh" in text[:_MAX_YAML_LENGTH]
    return is_yaml and len(text) <= _MAX_YAML_LENGTH


def parse_picture(data: bytes) -> MapFile:
    """What is transparent counts as white paper."""
    grey, opacity = _pixels(data, "L")
    walls = (255 - grey).astype(np.uint16) * opacity > 127 * 255
    return MapFile(Sheet(walls))


def parse_ros_map(text: str) -> RosMap:
    import yaml

    try:
        keys = yaml.load(text, yaml.BaseLoader)  # every value stays text
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"it is not YAML: {' '.join(str(error).split())[:200]}") from None
    for key in ("image", "free_thresh"):
        if not (isinstance(keys, dict) and keys.get(key) and isinstance(keys[key], str)):
            raise InputError(f"a ROS map needs a value for `{key}`")
    mode, negate = keys.get("mode", _MODES[0]), keys.get("negate", "0")
    if not (isinstance(mode, str) and isinstance(negate, str)):
        raise InputError("`mode` and `negate` take one value each")
    if mode.lower() not in _MODES:
        raise unknown("mode", mode, _MODES)
    free = parse.real("free_thresh", keys["free_thresh"], 0, 1)
    return RosMap(keys["image"], parse.boolean("negate", negate), free, mode.lower())


def parse_ros_picture(data: bytes, ros: RosMap) -> MapFile:
    """Only what is known to be free is open. What is transparent is unknown."""
    grey, opacity = _pixels(data, "RGB")
    shades, notes = np.arange(256), []
    occupancy = (
        shades / 100 if ros.mode == "raw" else (shades if ros.negate else 255 - shades) / 255
    )
    is_wall = occupancy >= ros.free_thresh
    if ros[1:] == (False, _SAVERS_THRESHOLD, "trinary") and (grey == _UNKNOWN_GREY).any():
        is_wall[_UNKNOWN_GREY] = True
        notes.append(
            f"the grey {_UNKNOWN_GREY}, which ROS saves for unknown, is a wall, "
            f"though a free_thresh of {_SAVERS_THRESHOLD} would call it free"
        )
    return MapFile(Sheet(is_wall[grey] | (opacity < 255)), notes=tuple(notes))


def _pixels(data: bytes, mode: str) -> tuple[Shades, Shades]:
    """Each pixel's grey and opacity. The grey is its brightness (L), or its colours' mean (RGB)."""
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):  # of a size that is refused just below
            image: Image.Image = Image.open(io.BytesIO(data), formats=_FORMATS)
        check_size(*image.size)
        if image.mode.startswith("I"):  # 16 bits, which Pillow would clip and not scale
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        bands = np.asarray(image.convert("RGBA").convert(mode + "A"))
    except Image.DecompressionBombError:
        raise InputError(f"the picture is past the limit of {MAX_TILES:,} tiles") from None
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError(f"it is no PNG, PGM or like picture: {shown(data[:8])}") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"the picture is damaged: {error}") from None
    grey = bands[..., :-1].sum(axis=2, dtype=np.uint16) // len(mode)
    return grey.astype(np.uint8), bands[..., -1]
