"""A cache of open documents, through which nodes keep their IDs when a file is read again."""

from collections.abc import Iterable
from pathlib import Path

from bt_ai.document.document import Document


class DocumentCache:
    """An opener that keeps one up-to-date document for each file. A newly opened file shares no ID with the others."""

    def __init__(self, known: Iterable[Document] = ()) -> None:
        self._documents = {document.path.resolve(): document for document in known if document.path}
        self._used_ids = {element.id for document in self._documents.values() for element in document.root.walk()}

    def __call__(self, path: Path) -> Document:
        if document := self._documents.get(path.resolve()):
            document.reload()
        else:
            document = self._documents[path.resolve()] = Document.open(path)
            document.make_ids_unique(self._used_ids)
        return document
