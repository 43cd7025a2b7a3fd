import { onRefusedToken, reasonOf, request } from "./api.js";
import { $, tell } from "./dom.js";
import { hasSheetWork, offerSheetPipelines, startSheetView } from "./sheetview.js";
import { hasTypedText, offerTextPipelines, startTextView } from "./textview.js";
import { switchLanguage, t, translate } from "./words.js";

const tabs = [$("text-tab"), $("sheet-tab")];

function showTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    $(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

function startTabs() {
  for (const tab of tabs) {
    tab.addEventListener("click", () => showTab(tab));
    tab.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
      const other = tabs.find((each) => each !== tab);
      showTab(other);
      other.focus();
    });
  }
  showTab(tabs[0]);
}

let started = false;

/** Asks the server for its pipelines, which may be others after a restart. */
async function connect() {
  let pipelines;
  try {
    pipelines = await (await request("v1/pipelines")).json();
  } catch (error) {
    return tell($("trouble"), reasonOf(error), true);
  }
  offerTextPipelines(pipelines);
  offerSheetPipelines(pipelines);
  if (started) return;
  started = true;
  startTabs();
  startTextView();
  startSheetView(() => showTab($("sheet-tab")));
}

let asking = null;

/** Waits for the user's token, and leaves all else on the page as it is. Requests that are refused meanwhile share the answer. */
function askForToken(why) {
  const dialog = $("token-dialog");
  tell($("token-trouble"), why ? () => t(why) : null, Boolean(why));
  return (asking ??= new Promise((answer) => {
    if (why !== "wrongToken") $("token").value = "";
    // A request cannot go on without an answer, so Escape does not dismiss the question.
    dialog.onclose = () => asking && !dialog.open && dialog.showModal();
    dialog.onsubmit = (event) => {
      event.preventDefault();
      asking = null;
      dialog.close();
      answer($("token").value);
      if (started) setTimeout(connect);
    };
    dialog.showModal();
  }));
}

translate();
for (const id of ["language", "token-language"]) $(id).addEventListener("click", switchLanguage);
onRefusedToken(askForToken);
// Nothing is stored, so leaving the page loses whatever is on it.
addEventListener("beforeunload", (event) => {
  if (hasSheetWork() || hasTypedText()) event.preventDefault();
});
connect();
