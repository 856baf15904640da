"""Keeping the studio's documents and the game's tree files in step."""

from collections import ChainMap
from pathlib import Path, PurePath

from msgspec import structs

from bt_ai.attach.messages import NewTree
from bt_ai.debug import stored_trees
from bt_ai.debug.records import NodeKey, SourceFile, StoredTree
from bt_ai.document.document import Document
from bt_ai.document.document_cache import DocumentCache
from bt_ai.document.node_ids import derive_ids
from bt_ai.errors import Error
from bt_ai.nodes.declaration import Sense
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline
from bt_ai.plan.library import Opener
from bt_ai.plan.node_models import read_models


class SourceSync:
    """Finds a game's tree files on this machine, and collects their edits for the game.

    The game's node IDs follow from its texts alone. An open document has the same ones, except that a node keeps its
    ID through edits and that open files share none, so this also knows which node here is which in the game.
    """

    def __init__(self) -> None:
        self.opener: Opener = DocumentCache()
        self.nodes = Nodes()
        """The nodes that the game has declared, without their code."""
        self.local: set[int] = set()
        """The numbers of the trees whose files are all on this machine."""
        self._files: dict[Path, list[str]] = {}
        """The files of each tree, by its main file."""
        self._in_game: dict[str, SourceFile] = {}
        """By local path: the file's path in the game, and the text that the game was last known to have."""
        self._game_ids: list[dict[int, int]] = []
        """For each version of a tree that the game has had, oldest first: its ID for each ID here."""

    def localize(self, message: NewTree) -> StoredTree:
        """The tree with the paths and node IDs of the local documents, or unchanged if a file is missing here."""
        self._add_nodes(message)
        stored, sources = message.tree, []
        try:
            for source in stored.sources:
                if not (path := _find_local(source.file)):
                    return stored
                sources.append(SourceFile(path.as_posix(), source.text, self.opener(path).match_ids(source.text)))
        except Error:
            return stored
        if not sources:
            return stored
        self.local.add(message.number)
        self._files[Path(sources[0].file)] = [str(Path(source.file)) for source in sources]
        local_ids = {}
        for ours, theirs in zip(sources, stored.sources, strict=True):
            self._in_game[ours.file] = theirs
            local_ids[theirs.file] = dict(zip(theirs.ids, ours.ids, strict=False))
        self._add_version({ours: theirs for ids in local_ids.values() for theirs, ours in ids.items()})
        return structs.replace(stored, outline=_with_ids(stored.outline, local_ids), sources=sources)

    def game_keys(self, key: NodeKey) -> list[NodeKey]:
        """The keys that the game may have for a node, newest first."""
        versions = (ids for ids in reversed(self._game_ids) if all(each in ids for each in key))
        return list(dict.fromkeys([*(tuple(ids[each] for each in key) for ids in versions), key]))

    def take_edits(self) -> list[SourceFile]:
        """All the files, under the game's paths, if any differs from the game's. They then count as sent."""
        documents: dict[str, Document] = {}
        for files in self._files.values():
            for document in stored_trees.reopen(files, self.opener).documents:
                documents[Path(document.file).resolve().as_posix()] = document
        known = self._in_game
        if all(file in known and known[file].text == document.text for file, document in documents.items()):
            return []
        for file, document in documents.items():
            known[file] = SourceFile(known[file].file if file in known else file, document.text, ids=[])
        self._add_version(
            {e.id: derived for each in documents.values() for e, derived in derive_ids(each.root).items()}
        )
        return [known[file] for file in documents]

    def _add_version(self, game_ids: dict[int, int]) -> None:
        self._game_ids = [*(older for older in self._game_ids if not older.items() <= game_ids.items()), game_ids]

    def _add_nodes(self, message: NewTree) -> None:
        nodes = Nodes()
        nodes.types = self.nodes.types | {node.tag: node for node in read_models(Document.parse(message.models))}
        nodes.senses = self.nodes.senses | {name: Sense(name, id, object, "") for name in message.tree.senses}
        self.nodes = nodes


def _with_ids(outline: Outline, ids_by_file: dict[str, dict[int, int]]) -> Outline:
    """A node's own file is asked first, since files whose trees have no ID can share node IDs."""
    by_name = {PurePath(file).name: ids for file, ids in ids_by_file.items()}
    files = {node.file for node in outline.nodes}
    ids = {file: ChainMap(by_name.get(PurePath(file).name, {}), *ids_by_file.values()) for file in files}
    keys: dict[NodeKey, NodeKey] = {}
    for node in outline.nodes:
        keys[node.key] = (*keys.get(node.key[:-1], ()), *(ids[node.file].get(each, each) for each in node.key[-1:]))
    return structs.replace(outline, nodes=[structs.replace(node, key=keys[node.key]) for node in outline.nodes])


def _find_local(file: str) -> Path | None:
    """The game's own file or, for a game on another machine, the one with most of its path below the working folder."""
    parts = Path(file).parts
    guesses = (Path(*parts[start:]) for start in range(len(parts)))
    return next((guess.resolve() for guess in guesses if guess.is_file()), None)
