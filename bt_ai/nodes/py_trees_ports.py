"""py_trees' own ports, which came with its version 2.5."""

from typing import Any


def has_ports(behaviour: Any) -> bool:
    """Whether a Behaviour, or a class of them, has py_trees' `PortsMixin`."""
    return hasattr(behaviour, "setup_ports") and hasattr(behaviour, "input_ports")


def registered_tags(code: Any) -> list[str]:
    """The tags under which py_trees' XML parser knows a class, such as the one that `tag=` gives it."""
    if not has_ports(code):
        return []
    from py_trees.ports import get_ports_registry

    return [tag for tag, registered in get_ports_registry().items() if registered is code]
