"""Documents and their spans, over the columns that kaiseki sends. A column is parsed when it is first read."""

from __future__ import annotations

import json
import keyword
import weakref
from collections.abc import Mapping
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from ._errors import DocumentError

if TYPE_CHECKING:
    import spacy.tokens
    import spacy.vocab

parse = json.JSONDecoder().raw_decode

OWN_KEYS = ("id", "text", "meta", "error")


class Link(NamedTuple):
    """A link from a span to other words of its text."""

    role: str
    start: int
    end: int
    text: str
    score: float | None = None


class Span:
    """Some words of a text, `text[start:end]`.

    Each attribute of its layer is an attribute here, None where the span lacks it; `class` is `class_`. So is each role of its
    links: in a tree or a predicate, the span that it points to or None, and in any other layer a list of those.
    """

    __slots__ = ("_layer", "end", "index", "start", "text")

    #: The span's place in its layer.
    index: int
    #: The offsets of the first character, and past the last.
    start: int
    end: int
    #: The words themselves.
    text: str
    _layer: LayerColumns

    @property
    def links(self) -> list[Link]:
        """The span's links of every role, with their scores."""
        return list(self._layer.links.get(self.index, ()))

    def __getitem__(self, attribute: str) -> Any:
        return self._layer[self._layer.spec.columns[attribute]][self.index]

    # Each layer has a class with its own attributes. A real __getattr__ would slow the reading of them all.
    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def to_dict(self) -> dict[str, Any]:
        """Return the span as kaiseki's JSON has it."""
        fields = {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            **{name: self[name] for name in self._layer.spec.columns},
        }
        fields["links"] = [present(link._asdict()) for link in self.links] or None
        return present(fields)

    def __reduce__(self) -> tuple[object, ...]:
        return span_of, (self._layer.document, self._layer.spec.name, self.index)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and (self._layer.answer, self._layer.spec, self.index) == (
            other._layer.answer,
            other._layer.spec,
            other.index,
        )

    def __hash__(self) -> int:
        return hash((self._layer.spec, self.index))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.to_dict().items())})"


def present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def span_of(document: Document, layer: str, index: int) -> Span:
    return document[layer][index]


class Token(Span):
    """A word. Its tree is there after the pipeline `ud`."""

    __slots__ = ()
    pos: str
    subpos: str | None
    ctype: str | None
    cform: str | None
    lemma: str
    reading: str | None
    normal: str
    upos: str
    deprel: str
    head: Token | None


class Phrase(Span):
    """A bunsetsu."""

    __slots__ = ()
    head: Phrase | None


class Predicate(Span):
    """A predicate, whose roles are the head words of its arguments."""

    __slots__ = ()
    lemma: str
    negated: bool
    voice: str
    modality: str
    implied_ga: str | None
    ga: Token | None
    wo: Token | None
    ni: Token | None


class Entity(Span):
    """A name, a date or an amount."""

    __slots__ = ()
    label: str
    score: float | None


class Finding(Span):
    """A disease or a symptom."""

    __slots__ = ()
    certainty: str
    subject: str
    time: str
    concepts: list[str] | None
    icd10: str | None
    when: str | None
    score: float | None


class Drug(Span):
    """The name of a medicine."""

    __slots__ = ()
    generic: list[str] | None
    status: str
    dose: str | None
    class_: str | None
    reaction: list[Finding]
    indication: list[Finding]


class Measurement(Span):
    """A number that was measured on a patient."""

    __slots__ = ()
    name: str
    value: float
    unit: str | None
    concepts: list[str] | None


SPAN_CLASSES = {
    "tokens": Token,
    "phrases": Phrase,
    "predicates": Predicate,
    "entities": Entity,
    "findings": Finding,
    "drugs": Drug,
    "measurements": Measurement,
}


class LayerSpec:
    """What a layer holds, and where among a document's fields."""

    def __init__(self, spec: dict[str, Any], first_field: int) -> None:
        self.name: str = spec["name"]
        self.roles: list[str] = spec["roles"]
        self.kind: str = spec["schema"].get("kind", "spans")
        self.label: str | None = spec["schema"].get("label")
        self.targets: dict[str, str] = spec["schema"].get("targets", {})
        # The starts and the ends come before the attributes, and the links after them.
        self.columns: dict[str, int] = {attribute["name"]: 2 + i for i, attribute in enumerate(spec["attributes"])}
        self.first_field, self.links_column = first_field, 2 + len(self.columns)
        # Properties read several times as fast as __getattr__ would.
        getters = {role: self._role_getter(role) for role in self.roles}
        getters.update({name: self._attribute_getter(column) for name, column in self.columns.items()})
        members = {name + "_" * (keyword.iskeyword(name) or hasattr(Span, name)): getter for name, getter in getters.items()}
        base = SPAN_CLASSES.get(self.name, Span)
        self.span_class: type[Span] = type(base.__name__, (base,), {"__slots__": (), **members})

    @staticmethod
    def _attribute_getter(column: int) -> property:
        return property(lambda span: span._layer[column][span.index])

    def _role_getter(self, role: str) -> property:
        def targets(span: Span) -> Any:
            places = span._layer.document._places(self.targets.get(role, ""))
            found = [places.get((link.start, link.end), link) for link in span.links if link.role == role]
            return next(iter(found), None) if self.kind in ("tree", "frames") else found

        return property(targets)


@lru_cache(maxsize=256)
def layer_specs(header: bytes) -> Mapping[str, LayerSpec]:
    specs, first_field = {}, 2
    for written in json.loads(header):
        spec = specs[written["name"]] = LayerSpec(written, first_field)
        first_field += spec.links_column + 1
    return specs


class Answer:
    """A text, and the line with which kaiseki answered it."""

    __slots__ = ("error", "fields", "id", "meta", "specs", "text")

    def __init__(self, item: object, line: bytes) -> None:
        if isinstance(item, Document):
            item = {"text": item.text, "id": item.id, "meta": item.meta}
        given: Mapping[str, Any] = {"text": item} if isinstance(item, str) or not isinstance(item, Mapping) else item
        self.text: str = given["text"] if isinstance(given.get("text"), str) else ""
        self.id: Any = given.get("id")
        self.fields = line.split(b"\t")
        error = self.fields[1].rstrip() if len(self.fields) > 1 else None
        self.error: str | None = json.loads(error) if error else None
        self.specs = {} if error else layer_specs(self.fields[0])
        self.meta: Mapping[str, Any] = given.get("meta") or {}
        if len(given) > 1:
            others = {key: value for key, value in given.items() if key not in OWN_KEYS and key not in self.specs}
            self.meta = {**others, **self.meta} if others else self.meta

    def __reduce__(self) -> tuple[object, ...]:
        return Answer, ({"text": self.text, "id": self.id, "meta": self.meta}, b"\t".join(self.fields))


class LayerColumns(dict[int, list[Any]]):
    """The columns of one layer of a document, by number."""

    __slots__ = ("_links", "_owner", "_twin", "answer", "spec", "text")

    def __init__(self, document: Document, spec: LayerSpec) -> None:
        self.answer, self.text, self.spec = document._answer, document.text, spec
        # With no cycle through its spans, a document is freed at once, and the garbage collector has no work.
        self._owner = weakref.ref(document)
        self._twin: Document | None = None
        self._links: dict[int, list[Link]] | None = None

    @property
    def document(self) -> Document:
        """The layer's document or, for a span that has outlived it, one like it."""
        document = self._owner() or self._twin
        if document is None:
            document = self._twin = Document(self.answer)
        return document

    def __missing__(self, column: int) -> list[Any]:
        values: list[Any] = parse(self.answer.fields[self.spec.first_field + column].decode())[0]
        self[column] = values
        return values

    def spans(self) -> list[Span]:
        # A call of __init__ for each word would cost more than all this does.
        spans, span_class, text = [], self.spec.span_class, self.text
        for index, start, end in zip(count(), self[0], self[1]):
            span = span_class()
            span._layer = self
            span.index = index
            span.start = start
            span.end = end
            span.text = text[start:end]
            spans.append(span)
        return spans

    @property
    def links(self) -> dict[int, list[Link]]:
        if self._links is None:
            links: dict[int, list[Link]] = {}
            for index, role, start, end, *score in self[self.spec.links_column]:
                links.setdefault(index, []).append(Link(role, start, end, self.text[start:end], *score))
            self._links = links
        return self._links


class Document:
    """A text and its layers. Each layer is an attribute, a list of spans, and is also `document[name]`.

    Asking a failed document for a layer raises DocumentError.
    """

    sentences: list[Span]
    tokens: list[Token]
    phrases: list[Phrase]
    predicates: list[Predicate]
    entities: list[Entity]
    findings: list[Finding]
    drugs: list[Drug]
    measurements: list[Measurement]

    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self.text = answer.text
        #: The id that the input had, if it was a mapping.
        self.id = answer.id
        #: The input's meta, with its other keys that are no layers.
        self.meta = answer.meta
        #: Why the text could not be analysed, or None.
        self.error = answer.error
        self._spans: dict[str, list[Span]] = {}
        self._spans_by_place: dict[str, dict[tuple[int, int], Span]] = {}

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of the layers."""
        return tuple(self._answer.specs)

    def __getitem__(self, layer: str) -> list[Span]:
        if layer not in self._spans:
            if self.error:
                raise DocumentError(self.error)
            if layer not in self._answer.specs:
                raise KeyError(f"the document has no layer {layer!r}; it has {', '.join(self.layers) or 'none'}")
            self._spans[layer] = LayerColumns(self, self._answer.specs[layer]).spans()
        return self._spans[layer]

    def _places(self, layer: str) -> dict[tuple[int, int], Span]:
        """Return a layer's spans by their offsets: none, if the document lacks it."""
        if layer not in self._spans_by_place:
            self._spans_by_place[layer] = {(span.start, span.end): span for span in self[layer]} if layer in self.layers else {}
        return self._spans_by_place[layer]

    def __getattr__(self, layer: str) -> list[Span]:
        if layer.startswith("_"):
            raise AttributeError(layer)
        try:
            return self[layer]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.layers]

    def to_dict(self) -> dict[str, Any]:
        """Return the document as kaiseki's JSON has it, which another pipeline can take as its input."""
        fields = present({"id": self.id, "text": self.text, "meta": self.meta or None, "error": self.error})
        return {**fields, **{name: [span.to_dict() for span in self[name]] for name in self.layers}}

    def to_spacy(self, vocab: spacy.vocab.Vocab | None = None) -> spacy.tokens.Doc:
        """Return a spaCy Doc with the document's words, tags, sentences, tree and entities, as far as it has them."""
        from ._spacy import spacy_doc

        return spacy_doc(self, vocab)

    def _repr_html_(self) -> str:
        from ._html import marked_up

        return marked_up(self)

    def __reduce__(self) -> tuple[object, ...]:
        return Document, (self._answer,), {"id": self.id, "meta": self.meta}

    def __repr__(self) -> str:
        """The text is left out, since a repr finds its way into logs."""
        held = f"failed: {self.error}" if self.error else ", ".join(f"{len(self[name])} {name}" for name in self.layers)
        return f"<kaiseki.Document of {len(self.text)} characters: {held}>"
