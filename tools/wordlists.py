"""Write the word lists that the models of `entities` learn from: wordlists.py JUMAN UNIDIC IPADIC VOCAB OUT

JUMAN, UNIDIC and IPADIC are the folders that hold those dictionaries' CSV files. VOCAB is as for chive.py. In OUT go

    dictionaries.tsv  each noun, with what the dictionaries say that it is, such as a surname or a kind of company
    clusters.tsv      each word of chiVe, with its cluster at four levels of detail

It needs numpy and msgpack.
"""

import csv
import json
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgpack
import numpy as np
from chive import key_of

CLUSTERS = (48, 256, 1280)
# A kind of thing that fewer of JUMAN's Wikipedia entries are would be too rare to learn.
LEAST_ENTRIES = 20


def rows(folder: Path, encoding: str) -> Iterator[list[str]]:
    for path in sorted(folder.glob("*.csv")):
        with path.open(encoding=encoding, errors="replace", newline="") as file:
            yield from (row for row in csv.reader(file) if len(row) > 10 and row[4] in ("名詞", "接尾辞"))


def dictionary_classes(juman: Path, unidic: Path, ipadic: Path) -> dict[str, set[str]]:
    classes: dict[str, set[str]] = defaultdict(set)

    def add(word: str, *names: str) -> None:
        classes[unicodedata.normalize("NFKC", word)].update(names)

    hypernyms = {}
    for word, _, _, _, _, subpos, _, _, _, _, notes in (row[:11] for row in rows(juman, "utf-8")):
        if "Wikipedia" in notes:
            add(word, "wikipedia:" + subpos)
            if match := re.search(r"上位語:([^/ ]+)", notes):
                hypernyms[word] = match[1][-2:]
        elif "自動獲得" not in notes:
            kinds = re.findall(r"カテゴリ:[^ ;]+|\S+末尾\S*|人名:[^: ]+(?::[姓名])?|地名:国", notes)
            add(word, *kinds, *(["juman:" + subpos] if subpos in ("人名", "地名", "組織名") else []))
    counts = Counter(hypernyms.values())
    for word, hypernym in hypernyms.items():
        if counts[hypernym] >= LEAST_ENTRIES:
            add(word, "kind:" + hypernym)
    for name, folder, encoding in (("unidic", unidic, "utf-8"), ("ipadic", ipadic, "euc-jp")):
        for row in rows(folder, encoding):
            if row[5] == "固有名詞":
                add(row[0], f"{name}:{row[6]}:{row[7]}")
    return classes


def cluster(vectors: np.ndarray, count: int) -> np.ndarray:
    """Return each unit vector's cluster, by spherical k-means from evenly spaced vectors."""
    centres = vectors[:: len(vectors) // count][:count]
    for _ in range(12):
        nearest: np.ndarray = (vectors @ centres.T).argmax(axis=1)
        centres = np.zeros_like(centres)
        np.add.at(centres, nearest, vectors)
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
    return nearest


def cluster_classes(vocab: Path) -> dict[str, set[str]]:
    vectors = np.load(vocab / "vectors")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    levels = {count: cluster(vectors, count) for count in CLUSTERS} | {len(vectors): np.arange(len(vectors))}
    names = [{f"{count}:{nearest[row]}" for count, nearest in levels.items()} for row in range(len(vectors))]
    words = {key_of(word): word for word in json.loads((vocab / "strings.json").read_text(encoding="utf-8"))}
    return {
        words[key]: names[row]
        for key, row in msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False).items()
        if key in words
    }


def is_word(text: str) -> bool:
    return any(c.isalnum() and c not in "\u3164\uffa0\u115f\u1160" for c in text) and "\ufffd" not in text  # the four are blank


def write(path: Path, classes: dict[str, set[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, delimiter="\t", lineterminator="\n")
        table.writerow(["word", "label"])
        table.writerows((word, " ".join(sorted(names))) for word, names in classes.items() if names and is_word(word))


def main(juman: Path, unidic: Path, ipadic: Path, vocab: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    write(out / "dictionaries.tsv", dictionary_classes(juman, unidic, ipadic))
    write(out / "clusters.tsv", cluster_classes(vocab))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
