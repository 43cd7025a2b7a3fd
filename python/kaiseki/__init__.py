"""Japanese text in; words, names, arguments and clinical findings out.

import kaiseki

with kaiseki.load("tag") as nlp:
    print([token.lemma for token in nlp("薬を飲んだ。").tokens])
"""

from ._document import Document, Drug, Entity, Finding, Link, Measurement, Phrase, Predicate, Span, Token
from ._errors import DocumentError, KaisekiError, PipelineError
from ._pipeline import Pipeline, load

__all__ = [
    "Document",
    "DocumentError",
    "Drug",
    "Entity",
    "Finding",
    "KaisekiError",
    "Link",
    "Measurement",
    "Phrase",
    "Pipeline",
    "PipelineError",
    "Predicate",
    "Span",
    "Token",
    "load",
]
