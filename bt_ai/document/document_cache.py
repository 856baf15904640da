"""Reading files again into the documents that they had, so that their nodes keep their IDs."""

from collections.abc import Iterable
from pathlib import Path

from bt_ai.document.document import Document


class DocumentCache:
    def __init__(self, known: Iterable[Document] = ()) -> None:
        self._documents = {document.path.resolve(): document for document in known if document.path}

    def __call__(self, path: Path) -> Document:
        if path.resolve() not in self._documents:
            self._documents[path.resolve()] = Document.open(path)
        self._documents[path.resolve()].reload()
        return self._documents[path.resolve()]
