"""A document as a spaCy Doc."""

from __future__ import annotations

from functools import cache

import spacy
from spacy.tokens import Doc
from spacy.util import filter_spans, get_words_and_spaces
from spacy.vocab import Vocab

from ._document import Document


@cache
def shared_vocab() -> Vocab:
    """spaCy's own Japanese needs SudachiPy, so this is the vocabulary of no language."""
    return spacy.blank("xx").vocab


def spacy_doc(document: Document, vocab: Vocab | None) -> Doc:
    tokens = [token for token in document.tokens if not token.text.isspace()]
    words, spaces = get_words_and_spaces([token.text for token in tokens], document.text)
    doc = Doc(shared_vocab() if vocab is None else vocab, words=words, spaces=spaces)
    twins = {word.idx: word for word in doc}
    if "sentences" in document.layers:
        starts = {sentence.start for sentence in document.sentences}
        for word in doc[1:]:
            word.is_sent_start = word.idx in starts
    for token in tokens:
        twin, fields = twins.pop(token.start), token.to_dict()
        twin.tag_ = "-".join(fields[name] for name in ("pos", "subpos") if name in fields)
        twin.lemma_, twin.norm_ = fields.get("lemma", token.text), fields.get("normal", token.text)
        twin.pos_ = fields.get("upos", "")
    if any(token.to_dict().get("deprel") for token in tokens[:1]):
        add_tree(doc, document, spaces=list(twins.values()))
    if "entities" in document.layers:
        spans = (doc.char_span(e.start, e.end, label=e.label, alignment_mode="expand") for e in document.entities)
        doc.set_ents(filter_spans(span for span in spans if span))
    return doc


def add_tree(doc: Doc, document: Document, spaces: list[spacy.tokens.Token]) -> None:
    """White space, which is a word to spaCy, hangs on the word before it, as spaCy's own parsers have it."""
    twins = {word.idx: word for word in doc}
    for token in document.tokens:
        if token.start in twins and not token.text.isspace():
            head = token.head
            twins[token.start].dep_ = "ROOT" if head is None else token.deprel
            if head is not None and head.start in twins:
                twins[token.start].head = twins[head.start]
    for space in spaces:
        space.pos_, space.dep_ = "SPACE", "dep"
        space.head = doc[space.i - 1] if space.i > 0 else doc[min(1, len(doc) - 1)]
