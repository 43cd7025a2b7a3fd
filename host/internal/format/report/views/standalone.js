// @ts-check
// The html report: the views, over the notes that the file itself holds.

import { $, tell } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Notes } from "./notes.js";
import { NoteView } from "./noteview.js";
import { switchLanguage, t, translate } from "./words.js";

/** Returns the file's notes, or null if it lacks its last block. */
function readNotes() {
  const notes = new Notes();
  const blocks = [...document.querySelectorAll('script[type="application/x-ndjson"]')];
  if (blocks.pop()?.textContent.trim() !== '"end"') return null;
  for (const block of blocks) {
    for (const line of block.textContent.split("\n")) if (line.trim()) notes.add(JSON.parse(line));
    block.remove();
  }
  return notes;
}

function startReport() {
  const [root, trouble, button] = ["report", "trouble", "language"].map((id) => /** @type {HTMLElement} */ ($(id)));
  translate();
  button.addEventListener("click", switchLanguage);
  const notes = readNotes();
  if (!notes) {
    trouble.hidden = false;
    tell(trouble, () => t("reportCutShort"), true);
    return;
  }
  const explorer = new Explorer(root, notes, new NoteView(notes));
  document.addEventListener("translated", () => explorer.draw());
  explorer.draw();
}

startReport();
