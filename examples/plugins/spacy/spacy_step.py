"""A kaiseki plugin that runs a spaCy model, and gives its entities."""

from collections.abc import Iterator
from typing import Annotated

from kaiseki import Document
from kaiseki.plugin import Layer, NewSpan, serve

entities = Layer("entities", label=str)


class SpacyEntities:
    """the entities that a spaCy model finds"""

    def __init__(self, name: Annotated[str, "an installed spaCy model, or its folder"] = "ja_core_news_sm") -> None:
        import spacy  # here, so that `kaiseki plugins` does not wait for it

        self.nlp = spacy.load(name)

    def __call__(self, doc: Document) -> Iterator[NewSpan]:
        for entity in self.nlp(doc.text).ents:
            yield entities(entity.start_char, entity.end_char, label=entity.label_)


def main() -> None:
    serve("spacy", SpacyEntities, makes=[entities])
