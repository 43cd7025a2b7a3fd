"""A layer as a pandas DataFrame."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import pandas

from ._document import Document, LayerSpec


def span_frame(notes: pandas.DataFrame, documents: Iterable[Document], spec: LayerSpec) -> pandas.DataFrame:
    """A column whose name the input has too gets the layer's name before its own."""
    places: list[int] = []
    rows: list[dict[str, Any]] = []
    for place, document in enumerate(documents):
        spans = [] if document.error else document[spec.name]
        for span in spans:
            row = span.to_dict()
            for link in row.pop("links", ()):
                row.setdefault(link["role"], []).append(link["text"])
            rows.append(row)
        if not spans:
            rows.append({"error": document.error})
        places += [place] * max(1, len(spans))
    names = list(dict.fromkeys(["start", "end", "text", *spec.columns, *spec.roles, "error"]))
    found = pandas.DataFrame(rows, columns=names).astype({"start": "Int64", "end": "Int64"})
    result = notes.iloc[places].copy()
    for name in names:
        result[f"{spec.name}_{name}" if name in notes.columns else name] = found[name].array
    return result
