"""These tests need only the installed package."""

import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import unittest
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import kaiseki

TEXTS = [f"{n}日目、😭薬を\t飲んだ。\r\n発熱はない。" for n in range(3000)]


def words(doc):
    return [token.text for token in doc.tokens]


def count_words(job):
    nlp, text = job
    return len(nlp(text).tokens)


def descendants(pid):
    children = [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]
    return children + [descendant for child in children for descendant in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def wait_until_gone(pids):
    deadline = time.monotonic() + 30
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not any(map(is_running, pids))


class Documents(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.nlp = kaiseki.load("full")
        cls.addClassCleanup(cls.nlp.close)

    def test_layers_attributes_and_links_are_attributes(self):
        self.assertEqual(self.nlp("薬を飲んだ。").tokens[2].lemma, "飲む")
        doc = self.nlp("😭太郎は薬を飲んだ。オキシコドンによる便秘あり。発熱はない。")
        self.assertEqual([(f.text, f.certainty) for f in doc.findings], [("便秘", "positive"), ("発熱", "negative")])
        self.assertEqual(doc.predicates[0].wo, next(token for token in doc.tokens if token.text == "薬"))
        self.assertIsNone(doc.predicates[0].ni)
        [drug] = doc.drugs
        self.assertEqual((drug.generic, drug.reaction, drug.class_), (["オキシコドン"], doc.findings[:1], drug["class"]))
        self.assertEqual(doc.text[drug.start : drug.end], "オキシコドン")

    def test_a_row_of_a_table_and_a_document_are_inputs(self):
        row = {"id": 7, "text": "NaN発熱あり。", "ward": "4E", "age": float("nan")}
        doc = self.nlp(row)
        self.assertEqual((doc.error, doc.id, doc.meta["ward"]), (None, 7, "4E"))
        self.assertIsNone(json.loads(next(self.nlp.pipe_json([row])))["age"])
        with kaiseki.load("segment", set={"segmenter.user_dictionary": None}) as segment:
            again = segment(doc)
        self.assertEqual((again.id, again.text, again.meta["ward"]), (7, row["text"], "4E"))
        self.assertEqual([f.certainty for f in again.findings], ["positive"])

    def test_the_texts_before_an_exception_are_not_lost(self):
        def texts():
            yield from TEXTS[:50]
            raise UnicodeError

        got = []
        with self.assertRaises(UnicodeError):
            got.extend(doc.text for doc in self.nlp.pipe(texts()))
        self.assertEqual(got, TEXTS[:50])

    def test_a_document_has_what_the_command_gives(self):
        text = "太郎は薬を飲んだ。BT38.2℃、悪心・嘔吐なし。"
        command = [sys.executable, "-m", "kaiseki", "run", "full", "--from=jsonl"]
        line = subprocess.check_output(command, input=json.dumps({"id": "1", "text": text}).encode()).decode().strip()
        self.assertEqual(list(self.nlp.pipe_json([{"id": "1", "text": text}])), [line])
        got, want = self.nlp({"id": "1", "text": text}).to_dict(), json.loads(line)
        self.assertEqual(got.keys(), want.keys())
        for layer in ("tokens", "predicates", "findings", "measurements"):
            self.assertEqual(got[layer], want[layer])

    def test_a_misspelt_name_is_an_error(self):
        doc = self.nlp("熱")
        with self.assertRaisesRegex(AttributeError, "it has sentences, tokens"):
            _ = doc.token
        with self.assertRaisesRegex(AttributeError, "'Token' object has no attribute 'surface'"):
            _ = doc.tokens[0].surface

    def test_a_document_is_freed_at_once_and_its_spans_outlive_it(self):
        doc = self.nlp("太郎は薬を飲んだ。")
        [predicate], medicine, gone = doc.predicates, doc.tokens[2], weakref.ref(doc)
        self.assertIs(predicate.wo, medicine)
        del doc
        self.assertIsNone(gone())
        self.assertEqual((predicate.wo, predicate.ga.text), (medicine, "太郎"))

    def test_a_failed_document_says_so_in_its_place(self):
        docs = list(self.nlp.pipe(["咳", None, float("nan"), "秘密\ud800", "秘" * (3 << 20), ""]))
        self.assertEqual([doc.error is None for doc in docs], [True, False, False, False, False, True])
        self.assertNotIn("秘", "".join(f"{doc.error} {doc!r}" for doc in docs))
        with self.assertRaisesRegex(kaiseki.DocumentError, "8 MiB"):
            _ = docs[4].findings

    def test_documents_and_spans_pickle(self):
        doc = self.nlp("発熱はない。")
        self.assertEqual(pickle.loads(pickle.dumps(doc)).to_dict(), doc.to_dict())
        self.assertEqual(pickle.loads(pickle.dumps(doc.findings[0])).certainty, "negative")

    def test_a_notebook_shows_text_as_text(self):
        html = self.nlp("<script>発熱あり。")._repr_html_()
        self.assertIn("&lt;script&gt;", html)
        self.assertRegex(html, "<mark[^>]*>発熱")

    def test_mistakes_carry_kaisekis_message(self):
        with self.assertRaisesRegex(kaiseki.PipelineError, 'did you mean "clinical"'):
            kaiseki.load("clinicl")
        with self.assertRaisesRegex(kaiseki.PipelineError, 'did you mean "dictionary"'):
            kaiseki.load("clinical", set={"medex-crf.dictonary": "x"})
        with self.assertRaises(TypeError):
            next(self.nlp.pipe("one text"))


class Processes(unittest.TestCase):
    def setUp(self):
        self.nlp = kaiseki.load("segment")
        self.addCleanup(self.nlp.close)

    def test_streams_and_calls_interleave_across_threads(self):
        want = [words(doc) for doc in self.nlp.pipe(TEXTS)]
        self.assertEqual([w[0][0] for w in want], [text[0] for text in TEXTS])

        def work(start):
            docs = zip(self.nlp.pipe(TEXTS[start:]), self.nlp.pipe(reversed(TEXTS)))
            return [words(a) for a, _ in docs], words(self.nlp(TEXTS[start]))

        with ThreadPoolExecutor(4) as threads:
            for start, got in enumerate(threads.map(work, range(4))):
                self.assertEqual(got, (want[start:], want[start]))

    def test_an_endless_stream_can_be_left(self):
        numbers = count()
        self.assertEqual(len(list(islice(self.nlp.pipe(f"{n}個" for n in numbers), 5))), 5)
        self.assertLess(next(numbers), 100_000 * os.cpu_count())
        self.assertEqual(words(self.nlp("薬を飲む")), ["薬", "を", "飲む"])

    def test_ctrl_c_costs_only_the_call(self):
        timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
        with self.assertRaises(KeyboardInterrupt):
            timer.start()
            for _ in self.nlp.pipe(f"{n}個の薬。" * 50 for n in count()):
                pass
        self.assertEqual(words(self.nlp("薬を飲む")), ["薬", "を", "飲む"])

    def test_other_processes_start_their_own(self):
        for method in ("fork", "spawn"):
            with multiprocessing.get_context(method).Pool(2) as pool:
                self.assertEqual(pool.map(count_words, [(self.nlp, "薬を飲む")] * 6, 1), [3] * 6)
        if (child := os.fork()) == 0:
            os._exit(len(self.nlp("薬を飲む").tokens))
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 3)
        self.assertEqual(len(self.nlp("薬").tokens), 1)

    def test_a_killed_kaiseki_raises_and_is_replaced(self):
        with self.assertRaisesRegex(kaiseki.KaisekiError, "status -9"):
            for number, _ in enumerate(self.nlp.pipe(f"{n}個" for n in count())):
                if number == 100:
                    self.nlp._running[0]._process.kill()
        self.assertEqual(len(self.nlp("薬").tokens), 1)

    def test_closing_leaves_no_process(self):
        pid = self.nlp._running[0]._process.pid
        pids = [pid, *descendants(pid)]
        self.nlp.close()
        self.assertEqual([is_running(pid) for pid in pids], [False, False])
        with self.assertRaisesRegex(kaiseki.KaisekiError, "closed"):
            self.nlp("薬")

    def test_a_killed_python_leaves_no_process_though_a_fork_lives_on(self):
        script = "import kaiseki, os, sys\nnlp = kaiseki.load('segment')\nif fork := os.fork(): print(fork, flush=True)\ninput()"
        with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
            fork = int(python.stdout.readline())
            pids = [pid for pid in descendants(python.pid) if pid != fork]
            python.kill()
            self.assertEqual((len(pids), wait_until_gone(pids), is_running(fork)), (2, True, True))
            os.kill(fork, signal.SIGKILL)
