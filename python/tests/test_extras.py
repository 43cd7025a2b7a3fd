"""These tests need pandas and spaCy."""

import tempfile
import unittest

import kaiseki
import pandas
import spacy
from spacy.matcher import Matcher
from test_plugin import EXAMPLES


class Extras(unittest.TestCase):
    def test_a_layer_is_a_frame_beside_the_inputs_columns(self):
        notes = pandas.DataFrame(
            {"ward": ["4E", "5W", "6W"], "text": ["発熱あり。頭痛なし。", None, "秘" * (3 << 20)]}, index=[7, 7, 9]
        )
        with kaiseki.load("clinical") as nlp:
            frame = nlp.frame(notes, layer="findings")
            self.assertIn("certainty", nlp.frame(notes[:0], layer="findings").columns)
            self.assertEqual(len(nlp.frame(notes[:2].astype("category"), layer="findings")), 3)
            with self.assertRaisesRegex(TypeError, "one column"):
                next(nlp.pipe(notes))
        self.assertEqual((list(frame.index), list(frame.ward)), ([7, 7, 7, 9], ["4E", "4E", "5W", "6W"]))
        self.assertEqual(list(frame.findings_text[:2] + frame.certainty[:2]), ["発熱positive", "頭痛negative"])
        self.assertEqual(list(frame.error.notna()), [False, False, False, True])

    def test_a_tree_is_a_spacy_doc(self):
        text = " 太郎は 薬を飲んだ。\n\n花子は寝た。"
        with kaiseki.load("ud") as nlp:
            doc = nlp(text).to_spacy()
        self.assertEqual((doc.text, [sentence.root.lemma_ for sentence in doc.sents]), (text, ["飲む", "寝る"]))
        matcher = Matcher(doc.vocab)
        matcher.add("object", [[{"DEP": "obj", "POS": "NOUN"}]])
        self.assertEqual([span.text for span in matcher(doc, as_spans=True)], ["薬"])
        self.assertIn("nsubj", spacy.displacy.render(doc, style="dep", jupyter=False))

    def test_names_are_a_spacy_docs_entities(self):
        with kaiseki.load("names") as nlp:
            doc = nlp("😭昨年、京都に行った。楽しかった。").to_spacy()
        self.assertIn(("京都", "LOCATION"), [(entity.text, entity.label_) for entity in doc.ents])
        self.assertEqual(len(list(doc.sents)), 2)
        self.assertIn("LOCATION", spacy.displacy.render(doc, style="ent", jupyter=False))

    def test_a_spacy_model_is_a_step(self):
        model = spacy.blank("xx")
        model.add_pipe("entity_ruler").add_patterns([{"label": "CITY", "pattern": "京都"}])
        with tempfile.TemporaryDirectory() as folder:
            model.to_disk(folder)
            example = EXAMPLES / "spacy"
            with kaiseki.load(example / "pipeline.yaml", plugin_path=[example], set={"spacy.name": folder}) as nlp:
                self.assertEqual([(e.text, e.label) for e in nlp("😭 京都 へ").entities], [("京都", "CITY")])
