"""A tick as a picture."""

from bt_ai.debug.agent_view import AgentView
from bt_ai.export.colors import LIGHT, STATUS_SIGNS, ColorScheme
from bt_ai.export.picture import Direction, NodeHighlight, TreePicture


def picture_of(look: AgentView, palette: ColorScheme = LIGHT, direction: Direction = "auto") -> TreePicture:
    marks = {
        index: NodeHighlight(palette.status(status), f"{STATUS_SIGNS.get(status, '')} {status.name.lower()}")
        for index, status in look.trace.statuses().items()
    }
    return TreePicture([look.outline], palette, direction, marks, f"{look.agent} at tick {look.tick}")
