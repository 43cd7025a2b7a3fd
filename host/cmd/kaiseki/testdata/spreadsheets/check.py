"""Reads ours.xlsx with openpyxl, saves it with an edit, and writes a user's workbook."""

import datetime
import json
import pathlib

import openpyxl


def rows(sheet):
    header, *rest = sheet.iter_rows(values_only=True)
    return [dict(zip(header, row, strict=True)) for row in rest]


documents = [json.loads(line) for line in pathlib.Path("documents.jsonl").read_bytes().splitlines()]
book = openpyxl.load_workbook("ours.xlsx")
visible = [sheet.title for sheet in book if sheet.sheet_state == "visible"]
assert visible == ["findings", "drugs", "measurements", "notes"], visible
assert [(r["id"], r["text"]) for r in rows(book["notes"])] == [(d["id"], d["text"]) for d in documents]
for layer in visible[:-1]:
    for row in rows(book[layer]):
        if row["text"]:
            assert documents[row["note_no"] - 1]["text"][row["start"] : row["end"]] == row["text"], row
assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
assert rows(book["measurements"])[1]["value"] == 38.2
drugs = book["drugs"]
assert rows(drugs)[0]["oral"] is True
assert drugs.data_validations.dataValidation[0].formula1 == '"given,stopped,planned,other"'
drugs.cell(2, list(rows(drugs)[0]).index("status") + 1, "planned")
book.save("edited.xlsx")

notes = openpyxl.Workbook()
sheet = notes.active
sheet.append(["id", "text", "日付", "体温"])
sheet.append([123, "発熱あり。", datetime.date(2025, 1, 31), 38.2])
sheet.append([124, '=B2&CHAR(10)&"咳なし。"', datetime.date(2025, 2, 1), 37])
sheet["A2"].number_format = '"P"000000'
sheet["A3"].number_format = r"000\-0000"
hidden = notes.create_sheet("控え")
hidden.append(["id", "text"])
hidden.append([1, "頭痛あり。"])
hidden.sheet_state = "hidden"
notes.save("notes.xlsx")
print("checked")
