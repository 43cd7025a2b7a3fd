"""CRFsuite with MedEx/J's character features, as a Python script would run it, for the benchmark.

crfsuite.py MODEL CORPUS.jsonl...   trains
crfsuite.py MODEL                   labels each line of standard input
"""

import json
import sys
import unicodedata

import pycrfsuite  # type: ignore[import-not-found, import-untyped, unused-ignore]

BEFORE, AFTER = 2, 5


def features(line: str) -> list[list[str]]:
    """Unigrams and bigrams of characters and of their types, around each character."""
    characters = " " * BEFORE + line + " " * AFTER
    types = "".join(unicodedata.name(c, "?")[0] for c in characters)
    width = BEFORE + 1 + AFTER
    return [
        [
            f"{kind}{n}{offset}{sequence[i + offset : i + offset + n]}"
            for kind, sequence in (("c", characters), ("t", types))
            for n in (1, 2)
            for offset in range(width - n + 1)
        ]
        for i in range(len(line))
    ]


def train(model: str, corpora: list[str]) -> None:
    trainer = pycrfsuite.Trainer(verbose=False, params={"c2": 0.5, "max_iterations": 50})
    for path in corpora:
        with open(path, encoding="utf-8") as lines:
            for document in map(json.loads, lines):
                labels = ["O"] * len(document["text"])
                for finding in document["findings"]:
                    kind = "N" if finding["certainty"] == "negative" else "P"
                    start, end = finding["start"], finding["end"]
                    labels[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
                trainer.append(features(document["text"]), labels)
    trainer.train(model)


def label(model: str) -> None:
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    for line in sys.stdin:
        print(*tagger.tag(features(line.rstrip("\n"))))


if __name__ == "__main__":
    if len(sys.argv) > 2:
        train(sys.argv[1], sys.argv[2:])
    else:
        label(sys.argv[1])
