from bt_ai.debug.timeline import Lanes as Lanes
