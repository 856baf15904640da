"""What a game and a studio say to each other. A change to any of these, or to the records in them, is a new VERSION."""

from msgspec import Raw, Struct

from bt_ai.debug.breakpoints import Kind
from bt_ai.debug.records import AgentTick, Force, NodeKey, SetValue, SourceFile, StoredTree
from bt_ai.match.world import Event

VERSION = 2
Change = SetValue | Force


class Knock(Struct):
    """This and `Challenge` are the same in every version, so that two versions can tell that they differ."""

    version: int
    nonce: bytes


class Challenge(Struct):
    version: int
    nonce: bytes
    port: int
    proof: bytes


class Hello(Struct):
    """A studio that comes back goes on with its own numbers for ticks and trees."""

    proof: bytes
    last_tick: int
    trees: int


class Welcome(Struct):
    name: str
    refusal: str = ""


class _Message(Struct, tag=True):
    pass


class Agents(_Message):
    """All that are alive."""

    names: list[str]


class NewTree(_Message):
    """It comes before the first thought that needs it."""

    number: int
    tree: StoredTree
    models: str
    """The game's own nodes, as a TreeNodesModel."""


class Tick(_Message):
    """One round, in which each watched agent thought at most once."""

    number: int
    seconds: float
    thoughts: dict[str, AgentTick]
    events: list[Event]
    applied: list[Change]
    frame: Raw
    """Decoded apart, since the game's own code made it. Its units are in the order of the last `Agents`."""


FromGame = Agents | NewTree | Tick


class Trigger(Struct):
    """A breakpoint without its count of hits. The game waits at each hit, and the studio decides."""

    kind: Kind
    target: str
    node: NodeKey
    agent: str | None
    condition: str
    log_only: bool


class Interest(_Message):
    agents: list[str]
    triggers: list[Trigger]
    senses: list[str]


class Pace(_Message):
    seen: int
    """The last tick that the studio has dealt with. A game that waits at a breakpoint up to there may go on."""
    until: int | None
    """The tick after which the game is to wait."""


class Interfere(_Message):
    change: Change


class Rename(_Message):
    """The keys by which the studio's documents know a tree's nodes."""

    tree: int
    keys: list[NodeKey]


class Replace(_Message):
    """New texts for tree files, for every tree that uses one of them."""

    sources: list[SourceFile]


FromStudio = Interest | Pace | Interfere | Rename | Replace
