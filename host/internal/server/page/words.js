// What the page says, in Japanese and English. {0}, {1} stand for values.

const words = {
  textTab: ["文章", "Text"],
  sheetTab: ["表（CSV・Excel）", "Spreadsheet"],
  promise: ["文章は保存も記録もされません", "No text is stored or logged"],
  otherLanguage: ["English", "日本語"],
  notMedical: [
    "kaiseki は医療機器ではありません。結果には誤りが含まれます。必ず元の記録で確かめてください。",
    "kaiseki is not a medical device. Its results contain mistakes: check them against the record.",
  ],
  token: ["このサーバーのトークン", "This server's token"],
  connect: ["接続", "Connect"],
  wrongToken: ["トークンが違います。", "That is not the server's token."],
  unreachable: ["kaiseki に接続できません。起動しているか確かめてください。", "Cannot reach kaiseki. Check that it is still running."],
  showMore: ["続きを表示（残り {0}）", "Show more ({0} left)"],

  textLabel: ["解析する文章", "Text to analyse"],
  textHint: ["日本語の文章を入力するか、貼り付けてください", "Type or paste Japanese text"],
  pipeline: ["パイプライン", "Pipeline"],
  compareWith: ["比較する相手", "Compare with"],
  none: ["（なし）", "(none)"],
  example: ["例文", "Example"],
  analyse: ["解析", "Analyse"],
  analysing: ["解析中…", "Analysing…"],
  analysed: ["{0} 文字を解析しました。", "Characters analysed: {0}."],
  longText: ["長い文章です。「解析」を押してください。", "This is a long text. Press Analyse."],
  same: ["違いはありません。", "No differences."],
  different: ["違いは {0} か所です。≠ の印が付いています。", "Differences: {0}, each marked ≠."],
  differences: ["違い", "Differences"],
  notMade: ["このパイプラインは作りません", "This pipeline does not make it"],
  nothing: ["見つかりませんでした", "None found"],
  wordsAndArguments: ["単語と項", "Words and arguments"],
  otherSentence: ["別の文", "other sentence"],
  allLayers: ["詳細", "Details"],
  layer: ["層", "Layer"],
  span: ["語句", "Words"],
  place: ["位置", "Offsets"],
  links: ["リンク", "Links"],

  "layer.findings": ["所見", "Findings"],
  "layer.sentences": ["文", "Sentences"],
  "layer.tokens": ["単語", "Words"],
  "layer.phrases": ["句", "Phrases"],
  "layer.predicates": ["述語", "Predicates"],
  "role.ga": ["ガ", "ga"],
  "role.wo": ["ヲ", "wo"],
  "role.ni": ["ニ", "ni"],
  "certainty.positive": ["あり", "present"],
  "certainty.negative": ["なし", "absent"],
  "certainty.suspected": ["疑い", "suspected"],
  "certainty.general": ["一般", "general"],
  "subject.family": ["家族", "family"],
  "subject.other": ["本人以外", "someone else"],
  "time.past": ["過去", "past"],
  "match.approximate": ["近い語から推定", "approximate"],
  finding: ["所見", "Finding"],
  certainty: ["判定", "Certainty"],
  cue: ["根拠の語", "Cue"],
  code: ["ICD-10・標準病名", "ICD-10 and name"],
  about: ["補足", "About"],
  score: ["確信度", "Score"],

  dropFile: ["CSV か Excel（xlsx）のファイルをここにドロップ", "Drop a CSV or Excel (xlsx) file here"],
  dropHint: ["クリックして選ぶこともできます。256 MiB まで。kaiseki はファイルを保存しません。", "Or click to choose one. Up to 256 MiB. kaiseki keeps no copy."],
  oneFile: ["ファイルは一つずつドロップしてください。", "Drop one file at a time."],
  tooLarge: ["ファイルが上限の 256 MiB を超えています。分割してください。", "The file is over the limit of 256 MiB. Split it."],
  unreadable: ["ファイルを読めません。もう一度選んでください。", "Cannot read the file. Choose it again."],
  chooseColumns: ["列と文字コードを選ぶ", "Choose the columns and the encoding"],
  encoding: ["文字コード", "Encoding"],
  sheet: ["シート", "Sheet"],
  allSheets: ["同じ列がある他のシートも", "and every other sheet with that column"],
  headerRow: ["見出しの行", "Header row"],
  textColumn: ["文章の列", "Text column"],
  idColumn: ["ID の列", "ID column"],
  rowNumber: ["（行の番号）", "(row number)"],
  reading: ["読み込み中…", "Reading…"],
  emptySheet: ["この表には行がありません。", "This table has no rows."],
  previewOf: ["全 {0} 行の先頭を表示しています。", "The top of the table. Rows in all: {0}."],
  wrongEncoding: [
    "このファイルは UTF-8 ではありません。文字コードを選んでください。Excel で保存した CSV は、ふつう Shift_JIS です。",
    "This file is not UTF-8. Choose its encoding: a CSV saved by Excel is usually Shift_JIS.",
  ],
  readAsShiftJIS: ["Shift_JIS で読む", "Read it as Shift_JIS"],
  undecoded: [
    "この文字コードで読めない文字（外字など）が {0} 個あり、� になります。文字化けしていれば、別の文字コードを選んでください。",
    "Characters outside this encoding, which become �: {0}. If the preview is garbled, choose another encoding.",
  ],
  dictionary: ["辞書：{0}", "Dictionary: {0}"],
  noDictionary: [
    "辞書がないので ICD-10 コードは付きません。dictionaries フォルダーに辞書を入れて、起動し直してください。",
    "With no dictionary there are no ICD-10 codes. Put one in the dictionaries folder and start kaiseki again.",
  ],
  start: ["解析を始める", "Start"],
  progress: ["進み具合", "Progress"],
  progressOf: ["{0}%（{1} 件）", "{0}% (notes done: {1})"],
  cancel: ["中止", "Cancel"],
  cancelled: ["中止しました。", "Cancelled."],
  finished: ["解析が終わりました。", "Finished."],
  cutShort: ["途中で接続が切れました。もう一度実行してください。", "The connection broke before the end. Start again."],

  results: ["結果", "Results"],
  notes: ["記録", "Notes"],
  noteID: ["ID", "ID"],
  failedNotes: ["解析できなかった記録", "Notes that failed"],
  reason: ["理由", "Reason"],
  downloadXLSX: ["Excel（xlsx）で保存", "Download xlsx"],
  downloadCSV: ["CSV で保存", "Download CSV"],
  counts: ["集計", "Counts"],
  total: ["計", "Total"],
  others: ["本人以外", "Not the patient"],
  search: ["絞り込み（語句・コード・ID）", "Filter by words, code or ID"],
  all: ["すべて", "All"],
  context: ["前後の文章", "In context"],
  matching: ["{0} 件", "Rows: {0}"],
  clear: ["「{0}」の選択を解除", "Stop showing only {0}"],
  partly: ["この画面の集計と一覧は、先頭 {0} 件の記録だけです。保存する表には全件が入ります。", "This page counts and lists only the first {0} notes. The download has them all."],
};

export let language = localStorage.getItem("language") ?? (navigator.language.startsWith("ja") ? "ja" : "en");

export const number = (n) => n.toLocaleString(language);

export function t(key, ...values) {
  const text = words[key][language === "ja" ? 0 : 1];
  return text.replace(/\{(\d)\}/g, (_, i) => (typeof values[i] === "number" ? number(values[i]) : values[i]));
}

/** Returns our word for a value of some kind, or the value itself if it is a third party's. */
export const named = (kind, value) => (`${kind}.${value}` in words ? t(`${kind}.${value}`) : value);

/** Puts the fixed parts of the page in the current language. */
export function translate() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-t]")) node.textContent = t(node.dataset.t);
  for (const node of document.querySelectorAll("[data-t-label]")) node.setAttribute("aria-label", t(node.dataset.tLabel));
  for (const node of document.querySelectorAll("[data-t-placeholder]")) node.placeholder = t(node.dataset.tPlaceholder);
}

export function switchLanguage() {
  language = language === "ja" ? "en" : "ja";
  localStorage.setItem("language", language);
  translate();
  document.dispatchEvent(new Event("translated"));
}
