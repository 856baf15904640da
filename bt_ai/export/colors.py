"""The colours of trees, shared by exported pictures and the studio."""

from dataclasses import dataclass

from bt_ai.outline import KINDS
from bt_ai.trace import TraceEventKind

STATUS_SIGNS = {
    TraceEventKind.SUCCESS: "✓",
    TraceEventKind.FAILURE: "✗",
    TraceEventKind.RUNNING: "▶",
    TraceEventKind.SKIPPED: "»",
    TraceEventKind.HALTED: "■",
}


@dataclass(frozen=True)
class ColorScheme:
    ground: str
    panel: str
    card: str
    line: str
    text: str
    faint: str
    accent: str
    kinds: dict[str, str]
    good: str
    bad: str
    busy: str
    warning: str

    def status(self, kind: TraceEventKind) -> str:
        colors = {
            TraceEventKind.SUCCESS: self.good,
            TraceEventKind.FAILURE: self.bad,
            TraceEventKind.HALTED: self.warning,
        }
        return colors.get(kind, self.faint if kind is TraceEventKind.SKIPPED else self.busy)

    def tint(self, color: str, strength: float = 0.12) -> str:
        """The card colour, moved towards `color`."""
        pairs = zip(bytes.fromhex(self.card[1:]), bytes.fromhex(color[1:]), strict=True)
        return "#" + bytes(round(base + (other - base) * strength) for base, other in pairs).hex()


def _kinds(*colors: str) -> dict[str, str]:
    return dict(zip(KINDS, colors, strict=True))


LIGHT = ColorScheme(
    ground="#f7f8fa",
    panel="#eceef2",
    card="#ffffff",
    line="#b4bbc7",
    text="#1d2330",
    faint="#636d7e",
    accent="#2f6fdd",
    kinds=_kinds("#55627a", "#8356c8", "#a86a08", "#0f8578", "#3d6cc4", "#7b8391"),
    good="#1d9250",
    bad="#d6403f",
    busy="#1f7ae8",
    warning="#c2770a",
)
DARK = ColorScheme(
    ground="#16191f",
    panel="#1e222a",
    card="#262b35",
    line="#485162",
    text="#e4e8ef",
    faint="#95a0b2",
    accent="#5b9cff",
    kinds=_kinds("#9aa8c0", "#b795f0", "#e5b458", "#4cc7b6", "#7fa9f5", "#8a93a3"),
    good="#4fc97f",
    bad="#f06f6c",
    busy="#4db1ff",
    warning="#f0a843",
)
