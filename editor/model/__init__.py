"""The state of the studio: what is open, selected and running. Nothing here imports Qt."""

from .coverage import OpenCoverage as OpenCoverage
from .messages import Messages as Messages
from .open_trees import CODELESS_STYLES as CODELESS_STYLES
from .open_trees import OpenTrees as OpenTrees
from .open_trees import Tab as Tab
from .playback import SPEEDS as SPEEDS
from .playback import Playback as Playback
from .running_tree import RunningTree as RunningTree
from .scenario_editor import ScenarioEditor as ScenarioEditor
from .session import Session as Session
from .studio import StudioModel as StudioModel
from .window_requests import Focus as Focus
