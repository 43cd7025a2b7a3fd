import { request, setToken } from "./api.js";
import { $ } from "./dom.js";
import { startSheetView } from "./sheetview.js";
import { startTextView } from "./textview.js";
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

async function connect() {
  let pipelines;
  try {
    pipelines = await (await request("v1/pipelines")).json();
  } catch (error) {
    const needsToken = error.status === 401;
    $("trouble").textContent = needsToken ? t("wrongToken") : error.message;
    $("trouble").hidden = needsToken && !$("token").value;
    $("token-form").hidden &&= !needsToken;
    $("token").focus();
    return;
  }
  $("trouble").hidden = $("token-form").hidden = true;
  startTabs();
  startTextView(pipelines);
  startSheetView(pipelines, () => showTab($("sheet-tab")));
}

translate();
$("language").addEventListener("click", switchLanguage);
$("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  setToken($("token").value);
  connect();
});
connect();
