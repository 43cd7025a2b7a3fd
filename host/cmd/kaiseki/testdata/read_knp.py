"""Print what rhoknp reads in a KNP file, and fail on anything that it warns of."""

import logging
import sys

from rhoknp import Document
from rhoknp.utils.reader import chunk_by_document


class Strict(logging.Handler):
    def emit(self, record):
        sys.exit(record.getMessage())


logging.getLogger("rhoknp").addHandler(Strict(logging.WARNING))
with open(sys.argv[1], encoding="utf-8") as file:
    for chunk in chunk_by_document(file):
        for sentence in Document.from_knp(chunk).sentences:
            print("text", sentence.text)
            for entity in sentence.named_entities:
                print("entity", entity.category.value, entity.text)
            for phrase in sentence.base_phrases:
                if "否定表現" in phrase.features:
                    print("negated", phrase.text)
                for case, arguments in phrase.pas.get_all_arguments().items():
                    for argument in arguments:
                        print("argument", phrase.text, case, argument)
