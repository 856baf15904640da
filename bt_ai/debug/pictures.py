"""A tick as a picture."""

from bt_ai.debug.look import Look
from bt_ai.export.palette import LIGHT, STATUS_SIGNS, Palette
from bt_ai.export.picture import Direction, Mark, Picture


def picture_of(look: Look, palette: Palette = LIGHT, direction: Direction = "auto") -> Picture:
    marks = {
        index: Mark(palette.status(status), f"{STATUS_SIGNS.get(status, '')} {status.name.lower()}")
        for index, status in look.trace.statuses().items()
    }
    return Picture([look.outline], palette, direction, marks, f"{look.agent} at tick {look.tick}")
