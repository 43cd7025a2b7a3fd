"""Load a pipeline, and run it over texts."""

from __future__ import annotations

import json
import os
import threading
import uuid
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from ._connection import Connection, Reply
from ._document import Answer, Document, LayerSpec, layer_specs
from ._errors import KaisekiError
from ._program import environment, find_program

if TYPE_CHECKING:
    import pandas

#: A text; a JSON document, which has a "text" and any "id", "meta" and layers; or another pipeline's result.
Input = Union[str, Mapping[str, Any], Document]

# Texts go to kaiseki in chunks, and a stream has so many chunks on their way for each core.
CHUNK_BYTES = 32 << 10
CHUNKS_PER_CORE = 8

# The first byte of a request says in which form it is to be answered.
COLUMNS, JSON = b"c", b"j"


def plain(value: Any) -> object:
    """NumPy's values have a plain twin. Any other that JSON lacks, such as a date, becomes text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


encode_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=plain).encode


def request(item: Input) -> bytes:
    """Return the line for a text. kaiseki fails the document, in its place, if that is no string or no valid Unicode."""
    if isinstance(item, str):
        line = f'{{"text":{encode_json(item)}}}'
    else:
        item = item.to_dict() if isinstance(item, Document) else item
        line = encode_json(dict(item) if isinstance(item, Mapping) else {"text": None})
        # pandas has NaN for an empty cell, and JSON has no such number.
        if "NaN" in line or "Infinity" in line:
            line = encode_json(json.loads(line, parse_constant=lambda _: None))
    return (line + "\n").encode(errors="surrogatepass")


class Settings(NamedTuple):
    """All that starts a pipeline's kaiseki, in this process or in another."""

    arguments: tuple[str, ...]
    folder: str
    program: str | None
    workers: int
    identity: str


def load(
    pipeline: str | os.PathLike[str],
    *,
    set: Mapping[str, object] | None = None,
    workers: int | None = None,
    plugin_path: Sequence[str | os.PathLike[str]] = (),
    program: str | os.PathLike[str] | None = None,
) -> Pipeline:
    """Start a built-in pipeline, or the one in a YAML file.

    `set` overrides steps' models and options, as in {"medex-crf.dictionary": "terms.csv"}; None overrides nothing.
    `workers` is how many batches each step works on at once, by default one for each core. `plugin_path` lists folders
    with plugins of your own, and `program` is a kaiseki to run in place of the package's. A mistake raises PipelineError.
    """
    values = {key: str(value).lower() if isinstance(value, bool) else value for key, value in (set or {}).items()}
    arguments = [f"--set={key}={value}" for key, value in values.items() if value is not None]
    arguments += [f"--plugin-path={os.fspath(folder)}" for folder in plugin_path]
    arguments += [f"--workers={workers or 0}", "--", os.fspath(pipeline)]
    path = os.path.abspath(program) if program else None
    loaded = Pipeline(Settings(tuple(arguments), os.getcwd(), path, workers or os.cpu_count() or 1, uuid.uuid4().hex))
    loaded._connect()
    return loaded


class Pipeline:
    """A running pipeline. Threads may share it, and another process that gets it starts its own kaiseki.

    That ends with `close`, the end of a `with` block, or the end of Python, however it comes.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._specs: Mapping[str, LayerSpec] = {}
        # It holds at most one, and is a list so that it can be closed once this object is gone.
        self._running: list[Connection] = []
        # A fork may copy a lock while it is held, so each process has its own.
        self._locks: dict[int, threading.Lock] = {}
        self._close = weakref.finalize(self, close_all, self._running)

    def _connect(self) -> Connection:
        """Return a running kaiseki. A new one takes the place of one that has died."""
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            if not self._close.alive:
                raise KaisekiError("the pipeline is closed")
            if not self._running or not self._running[0].usable:
                command = [self._settings.program or find_program(), "python", "pipe", *self._settings.arguments]
                self._running[:] = [Connection(command, self._settings.folder, environment())]
                self._specs = layer_specs(self._running[0].greeting.result()[0])
            return self._running[0]

    @property
    def layers(self) -> tuple[str, ...]:
        """The names of the layers that the pipeline makes."""
        if not self._specs:
            self._connect()
        return tuple(self._specs)

    def __call__(self, text: Input) -> Document:
        """Analyse one text. If that fails, the document has an `error` and no layers."""
        [line] = self._connect().send([COLUMNS + request(text)]).result()
        return Document(Answer(text, line))

    def pipe(self, texts: Iterable[Input]) -> Iterator[Document]:
        """Analyse many texts on all cores, and yield their documents in order. It reads only a little ahead."""
        for items, lines in self._stream(texts, COLUMNS):
            yield from map(Document, map(Answer, items, lines))

    def pipe_json(self, texts: Iterable[Input]) -> Iterator[str]:
        """Like `pipe`, but yield each document as the line of JSON that `kaiseki run` writes, without its line break."""
        for _, lines in self._stream(texts, JSON):
            yield from (line[:-1].decode() for line in lines)

    def _stream(self, texts: Iterable[Input], form: bytes) -> Iterator[tuple[list[Input], list[bytes]]]:
        if isinstance(texts, (str, bytes, Mapping)):
            raise TypeError("pipe takes many texts; for one, call the pipeline itself")
        if hasattr(texts, "columns"):
            raise TypeError("a DataFrame would give its columns' names; pass one column, or call frame")
        connection = self._connect()
        waiting: deque[tuple[list[Input], Reply]] = deque()
        # If the texts end in an exception, those that were read ahead come before it.
        failures: list[Exception] = []
        for items, lines in chunks(until_failure(texts, failures), form):
            waiting.append((items, connection.send(lines)))
            while waiting and (len(waiting) > CHUNKS_PER_CORE * self._settings.workers or waiting[0][1].ready.is_set()):
                items, reply = waiting.popleft()
                yield items, reply.result()
        for items, reply in waiting:
            yield items, reply.result()
        if failures:
            raise failures[0]

    def frame(self, notes: pandas.DataFrame, text_column: str = "text", *, layer: str) -> pandas.DataFrame:
        """Analyse a column of a pandas DataFrame, and return a row for each span of a layer, beside the input's columns.

        A text with no such span keeps one row, and so does one that failed, whose `error` says why.
        """
        from ._pandas import span_frame

        if layer not in self.layers:
            raise KeyError(f"the pipeline makes no layer {layer!r}; it makes {', '.join(self.layers)}")
        return span_frame(notes, self.pipe(notes[text_column].astype("string").fillna("")), self._specs[layer])

    def close(self) -> None:
        """End kaiseki and its plugins. Documents stay usable."""
        self._close()

    def __enter__(self) -> Pipeline:  # noqa: PYI034 - Python 3.9 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return unpickle, (self._settings,)

    def __repr__(self) -> str:
        return f"<kaiseki.Pipeline {self._settings.arguments[-1]!r}>"


def until_failure(texts: Iterable[Input], failures: list[Exception]) -> Iterator[Input]:
    try:
        yield from texts
    except Exception as error:  # noqa: BLE001 - the caller raises it
        failures.append(error)


def chunks(texts: Iterable[Input], form: bytes) -> Iterator[tuple[list[Input], list[bytes]]]:
    """Yield texts with their lines. The first chunks are small, so that the first documents come soon."""
    items: list[Input] = []
    lines: list[bytes] = []
    size, limit = 0, 1
    for item in texts:
        items.append(item)
        lines.append(form + request(item))
        size += len(lines[-1])
        if size >= limit:
            yield items, lines
            items, lines, size, limit = [], [], 0, min(2 * size, CHUNK_BYTES)
    if items:
        yield items, lines


def close_all(connections: list[Connection]) -> None:
    for connection in connections:
        connection.close()


unpickled: dict[Settings, Pipeline] = {}


def unpickle(settings: Settings) -> Pipeline:
    """A pool's worker gets the pipeline with every task, and starts it once."""
    if settings not in unpickled or not unpickled[settings]._close.alive:
        unpickled[settings] = Pipeline(settings)
    return unpickled[settings]
