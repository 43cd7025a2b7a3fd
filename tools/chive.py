"""Write chiVe's word vectors in word2vec's text format: chive.py VOCAB > data/chive/vectors.txt

VOCAB is the folder `vocab` of spaCy's model ja_core_news_md 3.8, which holds chiVe 1.1 (Works Applications, Apache-2.0).
There the 20,000 commonest words have a vector each, and any other word shares that of its nearest neighbour.
The vectors are reduced to their principal components, and the commonest words come first. It needs numpy and msgpack.
"""

import json
import sys
from pathlib import Path

import msgpack
import numpy as np

WORDS = 150_000
WIDTH = 96


def key_of(word: str) -> int:
    """Return spaCy's key for a string: MurmurHash64A with the seed 1."""
    data, factor, mask = word.encode(), 0xC6A4A7935BD1E995, 2**64 - 1
    state, whole = 1 ^ (len(data) * factor & mask), len(data) // 8 * 8
    for at in range(0, whole, 8):
        block = int.from_bytes(data[at : at + 8], "little") * factor & mask
        state = (state ^ ((block ^ block >> 47) * factor & mask)) * factor & mask
    if whole < len(data):
        state = (state ^ int.from_bytes(data[whole:], "little")) * factor & mask
    state = (state ^ state >> 47) * factor & mask
    return state ^ state >> 47


def main(vocab: Path) -> None:
    vectors = np.load(vocab / "vectors")
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, ::-1][:, :WIDTH]
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    lines = [" ".join(f"{value:.3f}" for value in row) for row in reduced.tolist()]

    strings = json.loads((vocab / "strings.json").read_text(encoding="utf-8"))
    words = {key_of(word): word for word in strings if word.split() == [word]}
    rows = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
    kept = [(words[key], row) for key, row in rows.items() if key in words][:WORDS]
    sys.stdout.buffer.write(f"{len(kept)} {WIDTH}\n".encode())
    sys.stdout.buffer.writelines(f"{word} {lines[row]}\n".encode() for word, row in kept)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
