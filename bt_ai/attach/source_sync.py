"""The studio's own copies of a game's tree files, through which its trees are shown, edited and sent back."""

from pathlib import Path

from msgspec import structs

from bt_ai.attach.messages import NewTree
from bt_ai.debug import stored_trees
from bt_ai.debug.records import SourceFile, StoredTree
from bt_ai.document.document import Document
from bt_ai.document.document_cache import DocumentCache
from bt_ai.document.id_matching import carry_ids
from bt_ai.errors import Error
from bt_ai.nodes.declaration import Sense
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline
from bt_ai.plan.library import Opener
from bt_ai.plan.node_models import read_models


class SourceSync:
    def __init__(self) -> None:
        self.opener: Opener = DocumentCache()
        self.nodes = Nodes()
        """What the game has declared, without the code."""
        self.local: set[int] = set()
        """The trees whose files are all here."""
        self._mains: dict[Path, list[str]] = {}
        """The files of each tree, by its main file."""
        self._in_game: dict[str, SourceFile] = {}
        """By the file's name here: its name in the game, and the text that the game was last known to have."""

    def adopt(self, message: NewTree) -> StoredTree:
        """The tree with the IDs and paths of the files here or, if they are not here, as it came."""
        self._learn_nodes(message)
        stored, paths = message.tree, {}
        identities: dict[int, int] = {}
        try:
            for source in stored.sources:
                if not (path := _find(source.file)):
                    return stored
                theirs = Document.parse(source.text).root
                carry_ids(self.opener(path).root, theirs)
                identities |= dict(zip(source.ids, (element.id for element in theirs.walk()), strict=False))
                paths[source.file] = path
        except Error:
            return stored
        if not paths:
            return stored
        self.local.add(message.number)
        self._mains[paths[stored.sources[0].file]] = [str(path) for path in paths.values()]
        self._in_game |= {paths[source.file].as_posix(): source for source in stored.sources}
        sources = [
            SourceFile(paths[source.file].as_posix(), source.text, [identities.get(each, each) for each in source.ids])
            for source in stored.sources
        ]
        nodes = [
            structs.replace(node, key=tuple(identities.get(each, each) for each in node.key))
            for node in stored.outline.nodes
        ]
        return StoredTree(Outline(stored.outline.name, nodes, stored.outline.note), sources, stored.senses)

    def edited(self) -> list[SourceFile]:
        """If any file differs from the game's, all of them, under the game's names."""
        sources: dict[str, SourceFile] = {}
        for files in self._mains.values():
            library = stored_trees.reopen(files, self.opener)
            sources |= {source.file: source for source in stored_trees.sources_of(library)}
        known = self._in_game
        if all(file in known and known[file].text == source.text for file, source in sources.items()):
            return []
        known |= {file: structs.replace(each, file=known.get(file, each).file) for file, each in sources.items()}
        return [known[file] for file in sources]

    def _learn_nodes(self, message: NewTree) -> None:
        nodes = Nodes()
        nodes.types = self.nodes.types | {node.tag: node for node in read_models(Document.parse(message.models))}
        nodes.senses = self.nodes.senses | {name: Sense(name, id, object, "") for name in message.tree.senses}
        self.nodes = nodes


def _find(file: str) -> Path | None:
    """The game's own file or, for a game on another machine, the one with most of its path below the working folder."""
    parts = Path(file).parts
    guesses = (Path(*parts[start:]) for start in range(len(parts)))
    return next((guess.resolve() for guess in guesses if guess.is_file()), None)
