"""Read the text and the part of speech of every word on standard input, with kaiseki, SudachiPy or fugashi."""

import sys
from collections.abc import Iterable


def with_kaiseki(lines: Iterable[str]) -> int:
    import kaiseki

    with kaiseki.load("tag") as nlp:
        return sum(len(token.text) + len(token.pos) for doc in nlp.pipe(lines) for token in doc.tokens)


def with_sudachipy(lines: Iterable[str]) -> int:
    import sudachipy  # type: ignore

    tokenizer = sudachipy.Dictionary().tokenizer(fields={"pos"})
    return sum(len(word.surface()) + len(word.part_of_speech()[0]) for line in lines for word in tokenizer.tokenize(line))


def with_fugashi(lines: Iterable[str]) -> int:
    import fugashi  # type: ignore

    tagger = fugashi.Tagger()
    return sum(len(word.surface) + len(word.feature.pos1) for line in lines for word in tagger(line))


def with_spacy(lines: Iterable[str]) -> int:
    import spacy

    nlp = spacy.load("ja_core_news_md", exclude=["ner"])
    return sum(len(token.dep_) for doc in nlp.pipe(lines) for token in doc)


if __name__ == "__main__":
    read = {"kaiseki": with_kaiseki, "sudachipy": with_sudachipy, "fugashi": with_fugashi, "spacy": with_spacy}[sys.argv[1]]
    print(read(line.rstrip("\n") for line in sys.stdin))
