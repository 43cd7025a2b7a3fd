"""Write a step of a pipeline in Python.

import re
from kaiseki.plugin import Layer, serve

keywords = Layer("keywords", label=str)

def find(doc, min_length: int = 2):
    for match in re.finditer("[ァ-ー]+", doc.text):
        if len(match[0]) >= min_length:
            yield keywords(match.start(), match.end(), label="katakana")

serve("keywords", find, makes=[keywords])
"""

from __future__ import annotations

import functools
import inspect
import json
import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, NoReturn, Union, get_args, get_origin, get_type_hints

from ._document import Answer, Document, Link
from ._program import find_program

__all__ = ["Layer", "NewSpan", "link", "serve"]

ATTRIBUTE_TYPES: dict[object, str] = {str: "string", int: "number", float: "number", bool: "bool", list: "list"}
OPTION_TYPES: dict[object, str] = {str: "string", int: "int", float: "float", bool: "bool", Path: "path"}


class NewSpan(NamedTuple):
    """A span that a plugin has found. Call its Layer to make one."""

    layer: str
    fields: dict[str, Any]


def link(role: str, start: int, end: int, score: float | None = None) -> Link:
    """Return a link to `text[start:end]`, for a new span's `links`."""
    return Link(role, start, end, "", score)


class Layer:
    """A layer that a plugin makes.

    Each keyword is an attribute with its type: str, int, float, bool, list, or a Literal of the strings that it may be.
    `links` gives, for each role, the layer that its links point into. `schema` holds any other field of a layer's schema.
    """

    def __init__(
        self,
        name: str,
        /,
        *,
        links: Mapping[str, str] | None = None,
        schema: Mapping[str, Any] | None = None,
        **attributes: object,
    ) -> None:
        self.name = name
        values = {key: get_args(kind) for key, kind in attributes.items() if get_origin(kind) is Literal}
        types = {
            key: "string" if key in values else ATTRIBUTE_TYPES[get_origin(kind) or kind] for key, kind in attributes.items()
        }
        strings = [key for key, kind in types.items() if kind == "string"]
        label = "label" if "label" in strings else next(iter(strings), "")
        self.spec: dict[str, Any] = {
            "name": name,
            "attributes": [{"name": key, "type": kind} for key, kind in types.items()],
            "roles": list(links or ()),
            "schema": {"label": label, "values": values, "targets": dict(links or {}), "evidence": ["score"], **(schema or {})},
        }

    def __call__(self, start: int, end: int, /, *, links: Iterable[Link] = (), **attributes: object) -> NewSpan:
        """Return a span over `text[start:end]`. An attribute that is None is absent."""
        written = [{"role": to.role, "start": to.start, "end": to.end, "score": to.score} for to in links]
        return NewSpan(self.name, {"start": start, "end": end, **attributes, "links": written})


Needs = Union[Sequence[str], Mapping[str, Sequence[str]]]
Annotator = Callable[[Document], Iterable[NewSpan]]


class Option:
    """A parameter of the plugin's function or class. The name `model` stands for the step's model file."""

    def __init__(self, parameter: inspect.Parameter, hint: Any) -> None:
        self.name, self.default = parameter.name, parameter.default
        self.help, self.choices = self.name.replace("_", " "), []
        # Take Annotated and Optional off, in either order.
        while get_args(hint) and get_origin(hint) is not Literal:
            if get_origin(hint) is Annotated:
                self.help = str(get_args(hint)[1])
            hint = next(kind for kind in get_args(hint) if kind is not type(None))
        if get_origin(hint) is Literal:
            self.choices, hint = [str(choice) for choice in get_args(hint)], type(get_args(hint)[0])
        self.kind: Any = hint or (type(self.default) if type(self.default) in OPTION_TYPES else str)
        if self.kind not in OPTION_TYPES:
            raise TypeError(f"the option {self.name} must be a str, an int, a float, a bool, a Path or a Literal")
        if self.kind in (int, float, bool) and self.default in (None, parameter.empty):
            raise TypeError(f"the option {self.name} needs a default")

    def describe(self) -> dict[str, Any]:
        default = "" if self.default in (None, inspect.Parameter.empty) else str(self.default)
        default = default.lower() if self.kind is bool else default
        return {
            "name": self.name,
            "type": OPTION_TYPES[self.kind],
            "default": default,
            "help": self.help,
            "choices": self.choices,
        }

    def parse(self, text: str) -> object:
        return text.lower() == "true" if self.kind is bool else self.kind(text)


def options_of(step: Callable[..., Any]) -> dict[str, Option]:
    """A class's __init__ has self before its options, and a function has the document."""
    function = step.__init__ if isinstance(step, type) else step  # type: ignore[misc]
    hints = get_type_hints(function, include_extras=True)
    parameters = list(inspect.signature(function).parameters.values())[1:]
    return {p.name: Option(p, hints.get(p.name)) for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def explain(error: Exception) -> str:
    """Give an exception's kind and place. Its message may quote the document, so that stays out."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"it raised {type(error).__name__} at {os.path.basename(place.filename)}:{place.lineno}"


class Server:
    """Answers the requests that kaiseki passes on."""

    def __init__(self, step: Callable[..., Any], needs: Needs, makes: Sequence[Layer]) -> None:
        self.step, self.makes = step, makes
        self.needs = needs if isinstance(needs, Mapping) else dict.fromkeys(needs, ())
        self.options = options_of(step)
        self.annotators: list[Annotator] = []

    def answer(self, request: bytes) -> str:
        which, _, body = request.partition(b"\t")
        try:
            answer = self.open(**json.loads(body)) if which == b"open" else self.annotate(self.annotators[int(which)], body)
        except Exception as error:  # noqa: BLE001 - whatever a plugin raises costs only this request
            return json.dumps({"error": f"{type(error).__name__}: {error}" if which == b"open" else explain(error)})
        try:
            # A model's numbers are often NumPy's, which have a plain twin.
            return json.dumps(answer, allow_nan=False, default=lambda value: value.tolist())
        except (AttributeError, TypeError, ValueError):
            return json.dumps({"error": "it gave a value that is no string, finite number, bool or list of strings"})

    def open(self, model: str, options: dict[str, str] | None) -> dict[str, Any]:
        if model and "model" not in self.options:
            return {"error": "it reads no model; leave out the step's model"}
        given = {**(options or {}), **({"model": model} if model else {})}
        values = {name: self.options[name].parse(text) for name, text in given.items()}
        for option in self.options.values():
            if option.default is inspect.Parameter.empty and option.name not in values:
                return {"error": f"it needs the option {option.name}"}
        self.annotators.append(self.step(**values) if isinstance(self.step, type) else functools.partial(self.step, **values))
        return {
            "annotator": len(self.annotators) - 1,
            "needs": [
                {"name": name, "attributes": [{"name": a, "type": "string"} for a in wanted]}
                for name, wanted in self.needs.items()
            ],
            "makes": [layer.spec for layer in self.makes],
        }

    def annotate(self, annotator: Annotator, body: bytes) -> dict[str, Any]:
        text, _, columns = body.partition(b"\t")
        document = Document(Answer(json.loads(text), columns))
        layers: dict[str, list[dict[str, Any]]] = {layer.name: [] for layer in self.makes}
        for span in annotator(document) or ():
            if not isinstance(span, NewSpan) or span.layer not in layers:
                return {"error": "it gave something other than a span of a layer that is listed in makes"}
            layers[span.layer].append(span.fields)
        return {"text": document.text, **layers}


def serve(name: str, step: Callable[..., Any], *, makes: Sequence[Layer], needs: Needs = ()) -> NoReturn:
    """Be the plugin `name`, whose executable is kaiseki-NAME, until kaiseki is done with it. Print nothing before this.

    `step` is a function that takes a document and yields spans, or a class whose instances are such functions. Its
    other parameters, or those of the class, are the plugin's options; Annotated[int, "..."] gives one its help.
    The first line of its docstring is the plugin's summary. A document has only the layers that `needs` lists;
    as a mapping, it also lists the string attributes that each must have.
    """
    server = Server(step, needs, makes)
    if os.environ.get("KAISEKI_PLUGIN") != "kaiseki":
        print(
            f"This is a plugin, which kaiseki starts by itself. To see what it does, run: kaiseki plugins {name}", file=sys.stderr
        )
        sys.exit(2)
    description = {
        "name": name,
        "summary": (step.__doc__ or f"makes {', '.join(layer.name for layer in makes)}").strip().splitlines()[0],
        "options": [option.describe() for option in server.options.values() if option.name != "model"],
    }
    threading.Thread(target=exit_with_host, args=(os.dup(0),), daemon=True).start()
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    # A second kaiseki speaks gRPC for this process, and ends with it.
    adapter = subprocess.Popen([find_program(), "python", "plugin"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    requests, answers = adapter.stdout, adapter.stdin
    assert requests and answers

    def say(line: str) -> None:
        answers.write(line.encode() + b"\n")
        answers.flush()

    say(json.dumps(description))
    os.write(1, requests.readline())
    for request in requests:
        say(server.answer(request))
    sys.exit(adapter.wait())


def exit_with_host(lifeline: int) -> None:
    """The host never writes to a plugin's standard input, which closes however the host ends."""
    os.read(lifeline, 1)
    os._exit(0)
