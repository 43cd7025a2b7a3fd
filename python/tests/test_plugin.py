"""Plugins in Python, run by the real host."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import kaiseki
from test_pipeline import descendants, wait_until_gone

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "plugins"

PAIRS = """#!/usr/bin/env python3
import os
from typing import Annotated, Literal, Optional
from kaiseki.plugin import Layer, link, serve

pairs = Layer("pairs", side=Literal["left", "right"], size=int, big=bool, parts=list, links={"next": "tokens"})

class Pairs:
    def __init__(self, side: Literal["left", "right"] = "left", least: Annotated[int, "the least size"] = 1, tag: Optional[str] = None):
        if tag == "bad":
            raise ValueError("no such tag")
        self.side, self.least = side, least

    def __call__(self, doc):
        print(doc.text)
        if doc.text == "秘密":
            raise ValueError(doc.text)
        if doc.text == "終了":
            os._exit(3)
        if doc.text == "集合":
            yield pairs(0, 1, parts={"a"})
        for a, b in zip(doc.tokens, doc.tokens[1:]):
            if (size := len(a.text)) >= self.least:
                yield pairs(a.start, a.end, side=self.side, size=size, big=size > 1, parts=list(a.text), links=[link("next", b.start, b.end, 0.5)])

serve("pairs", Pairs, needs=["tokens"], makes=[pairs])
"""


def command(*arguments, cwd=None):
    done = subprocess.run(
        [sys.executable, "-m", "kaiseki", *arguments], cwd=cwd, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Plugins(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def load_pairs(self, **options):
        (self.folder / "kaiseki-pairs").write_text(PAIRS, encoding="utf-8")
        (self.folder / "kaiseki-pairs").chmod(0o755)
        (self.folder / "p.yaml").write_text("steps: [{plugin: segmenter}, {plugin: pairs}]")
        return kaiseki.load(self.folder / "p.yaml", plugin_path=[self.folder], set={f"pairs.{k}": v for k, v in options.items()})

    def test_a_strangers_layer_has_its_types_options_and_links(self):
        with self.load_pairs(side="right", least=2) as nlp:
            doc = nlp("😭と太郎が")
            pids = descendants(nlp._running[0]._process.pid)
        [pair] = doc.pairs
        self.assertEqual((pair.text, pair.side, pair.size, pair.big, pair.parts), ("太郎", "right", 2, True, ["太", "郎"]))
        self.assertEqual((pair.next, pair.links[0].score), (doc.tokens[-1:], 0.5))
        self.assertTrue(len(pids) == 3 and wait_until_gone(pids))

    def test_an_exception_or_an_exit_costs_only_its_document(self):
        with self.load_pairs() as nlp:
            raised, ended, odd, fine = nlp.pipe(["秘密", "終了", "集合", "薬を"])
        self.assertIn("or list of strings", odd.error)
        self.assertRegex(raised.error, r"^step pairs: it raised ValueError at kaiseki-pairs:\d+$")
        self.assertIn("stopped the plugin", ended.error)
        self.assertEqual(len(fine.pairs), 1)

    def test_options_are_checked(self):
        for options, hint in (
            ({"side": "up"}, "one of left, right"),
            ({"least": "x"}, "whole number"),
            ({"tag": "bad"}, "no such tag"),
        ):
            with self.assertRaisesRegex(kaiseki.PipelineError, hint):
                self.load_pairs(**options)

    def test_a_new_plugin_passes_the_suite(self):
        command("plugins", "new", "my-words", "--python", cwd=self.folder)
        folder = self.folder / "my-words"
        self.assertIn(" 0 skipped", command("plugins", "test", str(folder / "kaiseki-my-words")))
        with kaiseki.load(folder / "pipeline.yaml", plugin_path=[folder]) as nlp:
            self.assertEqual([keyword.text for keyword in nlp("太郎はカルテを読んだ。").keywords], ["太郎", "カルテ"])

    def test_the_dates_example(self):
        command("plugins", "test", str(EXAMPLES / "dates" / "kaiseki-dates"))
        texts = ["令和元年５月１日に入院、2019/6/3に退院。", "2023年2月30日、電話は0123-45-6789。", "𠮷田さんはS45.12.8生まれ。"]
        with kaiseki.load(EXAMPLES / "dates" / "pipeline.yaml", plugin_path=[EXAMPLES / "dates"]) as nlp:
            found = [(date.text, date.iso) for doc in nlp.pipe(texts) for date in doc.dates]
        self.assertEqual(found, [("令和元年５月１日", "2019-05-01"), ("2019/6/3", "2019-06-03"), ("S45.12.8", "1970-12-08")])
