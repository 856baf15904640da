"""The picture of an agent's tree with the statuses of one tick."""

from bt_ai.debug.agent_view import AgentView
from bt_ai.export.colors import LIGHT, STATUS_SIGNS, ColorScheme
from bt_ai.export.picture import Direction, NodeHighlight, TreePicture


def picture_of(view: AgentView, palette: ColorScheme = LIGHT, direction: Direction = "auto") -> TreePicture:
    highlights = {
        index: NodeHighlight(palette.status(status), f"{STATUS_SIGNS.get(status, '')} {status.name.lower()}")
        for index, status in view.trace.statuses().items()
    }
    return TreePicture([view.outline], palette, direction, highlights, f"{view.agent} at tick {view.tick}")
