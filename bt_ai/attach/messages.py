"""The messages between a game and a studio. Changing one, or a record in one, needs a new VERSION."""

from msgspec import Raw, Struct

from bt_ai.debug.breakpoints import Kind
from bt_ai.debug.records import AgentTick, Force, NodeKey, SetValue, SourceFile, StoredTree
from bt_ai.match.world import Event

VERSION = 2
Change = SetValue | Force


class ClientHello(Struct):
    """Opens the handshake. It and `ServerChallenge` never change, so that a version mismatch can be reported."""

    version: int
    nonce: bytes


class ServerChallenge(Struct):
    """The game's reply, with its proof that it knows the secret."""

    version: int
    nonce: bytes
    port: int
    proof: bytes


class ClientProof(Struct):
    """The studio's proof, with its counts of ticks and trees, from which the game continues after a reconnect."""

    proof: bytes
    last_tick: int
    trees: int


class Welcome(Struct):
    """Ends the handshake, with the game's name and any reason for refusing the studio."""

    name: str
    refusal: str = ""


class _Message(Struct, tag=True):
    pass


class AgentList(_Message):
    """The names of all living agents."""

    names: list[str]


class NewTree(_Message):
    """A tree of the game, sent before the first tick that uses it."""

    number: int
    tree: StoredTree
    models: str
    """The game's own nodes, as a TreeNodesModel."""


class Tick(_Message):
    """One round of the game, in which each watched agent ticked at most once."""

    number: int
    seconds: float
    agents: dict[str, AgentTick]
    events: list[Event]
    applied: list[Change]
    frame: Raw
    """Decoded separately, since the game's own code made it. Its units are in the order of the last `AgentList`."""


FromGame = AgentList | NewTree | Tick


class BreakpointSpec(Struct):
    """A breakpoint without its hit count. The game pauses at each hit, and the studio decides whether to stop."""

    kind: Kind
    target: str
    node: NodeKey
    agent: str | None
    condition: str
    log_only: bool


class Subscribe(_Message):
    """The agents and senses to send, and the breakpoints to check."""

    agents: list[str]
    breakpoints: list[BreakpointSpec]
    senses: list[str]


class FlowControl(_Message):
    """How far the game may run."""

    seen: int
    """The last tick that the studio has processed. A game paused at a breakpoint in that tick may continue."""
    until: int | None
    """The tick after which the game must pause."""


class ApplyChange(_Message):
    """A value to set or a result to force before the agent's next tick. `Tick.applied` confirms it."""

    change: Change
    nodes: list[NodeKey] = []
    """For a `Force`: the node's key in each version of its file that the game may be running, newest first."""


class ReplaceSources(_Message):
    """New texts for tree files, for every tree that uses one of them."""

    sources: list[SourceFile]


FromStudio = Subscribe | FlowControl | ApplyChange | ReplaceSources
