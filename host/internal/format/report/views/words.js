// What the page says, in Japanese and English. {0}, {1} stand for values.

const words = {
  textTab: ["文章", "Text"],
  sheetTab: ["表（CSV・Excel）", "Spreadsheet"],
  promise: ["文章は保存も記録もされません", "No text is stored or logged"],
  otherLanguage: ["English", "日本語"],
  token: ["このサーバーのトークン", "This server's token"],
  connect: ["接続", "Connect"],
  wrongToken: ["トークンが違います。", "That is not the server's token."],
  newToken: ["サーバーのトークンが変わりました。新しいトークンを入力してください。", "The server has another token now. Enter it to go on."],
  unreachable: ["kaiseki に接続できません。起動しているか確かめてください。", "Cannot reach kaiseki. Check that it is still running."],
  showMore: ["続きを表示（残り {0}）", "Show more ({0} left)"],

  textLabel: ["解析する文章", "Text to analyse"],
  textHint: ["日本語の文章を入力するか、貼り付けてください", "Type or paste Japanese text"],
  pipeline: ["パイプライン", "Pipeline"],
  compareWith: ["比較する相手", "Compare with"],
  none: ["（なし）", "(none)"],
  example: ["例文", "Example"],
  restore: ["入力した文章に戻す", "Back to my text"],
  analyse: ["解析", "Analyse"],
  analysing: ["解析中…", "Analysing…"],
  analysed: ["{0} 文字を解析しました。", "Characters analysed: {0}."],
  longText: ["長い文章です。「解析」を押してください。", "This is a long text. Press Analyse."],
  same: ["違いはありません。", "No differences."],
  different: ["違いは {0} か所です。≠ の印が付いています。", "Differences: {0}, each marked ≠."],
  differences: ["違い", "Differences"],
  notMade: ["このパイプラインは「{0}」を作りません", "{0}: this pipeline does not make the layer"],
  and: ["・", " · "],
  yes: ["はい", "yes"],
  no: ["いいえ", "no"],
  nothing: ["見つかりませんでした", "None found"],
  allLayers: ["詳細", "Details"],
  layer: ["対象", "Layer"],
  span: ["語句", "Words"],
  place: ["位置", "Offsets"],
  links: ["関係", "Links"],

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
  noHeader: ["（見出しなし）", "(no header)"],
  furtherDown: ["もっと下の行…", "A row further down…"],
  column: ["{0} 列", "Column {0}"],
  textColumn: ["文章の列", "Text column"],
  idColumn: ["ID の列", "ID column"],
  rowNumber: ["（行の番号）", "(row number)"],
  reading: ["読み込み中…", "Reading…"],
  emptySheet: ["この表には行がありません。", "This table has no rows."],
  previewOf: ["表の先頭を表示しています。記録は {0} 行です。", "The top of the table. Rows of notes: {0}."],
  ownWorkbook: ["これは kaiseki で保存したブックです。", "This is a workbook that kaiseki wrote."],
  asItStands: ["解析し直さず、修正を含めてそのまま開く", "Open it as it stands, with its corrections"],
  usualLayers: ["（標準）", "(the usual)"],
  dropCorrections: ["保存していない修正があります。破棄しますか？", "There are corrections that you have not downloaded. Discard them?"],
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
  start: ["解析を始める", "Start"],
  progress: ["進み具合", "Progress"],
  progressOf: ["{0}%（{1} 件）", "{0}% (notes done: {1})"],
  cancel: ["中止", "Cancel"],
  cancelled: ["中止しました。", "Cancelled."],
  finished: ["解析が終わりました。", "Finished."],
  cutShort: ["途中で接続が切れました。もう一度実行してください。", "The connection broke before the end. Start again."],

  report: ["レポート", "report"],
  holdsText: ["このファイルには記録の全文が入っています", "This file holds every note in full"],
  reportCutShort: ["このレポートは途中で切れています。作り直すか、もう一度コピーしてください。", "This report is cut short. Make or copy it again."],
  failedNotes: ["解析できなかった記録：{0} 件（集計には入っていません）", "Notes that failed, and are in no count: {0}"],
  reason: ["理由", "Reason"],
  downloadXLSX: ["Excel（xlsx）で保存", "Download xlsx"],
  downloadCorrected: ["修正を含めて Excel で保存", "Download corrected xlsx"],
  downloadChecked: ["確認済みの {0} 件だけ保存", "Checked notes only ({0})"],
  downloadCSV: ["CSV で保存", "Download CSV"],
  downloadHTML: ["レポート（html）で保存", "Download report"],

  notes: ["記録", "Notes"],
  mentions: ["出現数", "Mentions"],
  mentionList: ["該当箇所", "Mentions"],
  people: ["対象者", "People"],
  perColumn: ["{0}の列", "{0}"],
  dateColumn: ["日付の列", "Date"],
  groupColumn: ["グループの列", "Group"],
  period: ["単位", "By"],
  day: ["日", "day"],
  week: ["週", "week"],
  month: ["月", "month"],
  year: ["年", "year"],
  blank: ["（空欄）", "(blank)"],
  unreadableDate: ["（日付不明）", "(no date)"],
  unreadableDates: [
    "日付がない、または読めない記録が {0} 件あり、「日付不明」として別に数えています。日付は 2025/1/3 のように年から書いてください。",
    "Notes whose date is missing or cannot be read, counted apart: {0}. Write the year first, as in 2025/1/3.",
  ],
  noPerson: ["誰の記録か分からない（空欄の）記録が {0} 件あり、人数には入れていません。", "Notes that name nobody in that column, left out of the counts of people: {0}."],
  noDates: ["この列には日付として読める値がありません。", "No cell of this column reads as a date."],
  whatCounts: ["数える条件", "What counts"],
  least: ["以上", "at least"],
  most: ["以下", "at most"],
  searchNames: ["名前や表現で検索", "Search names and wordings"],
  searchCodes: ["名前・表現・コードで検索", "Search names, wordings and codes"],
  allOf: ["{0}：すべて", "{0}: all"],
  allMatching: ["{0}：「{1}」に合うものすべて", "{0}: all that match “{1}”"],
  chooseHint: ["一覧で一つまたは複数を選ぶと、それだけを集計します。", "Tick one or several in the list to count only those."],
  columnsHint: ["上で日付やグループの列を選ぶと、グラフが出ます。", "Choose a date or group column above to see charts."],
  saveCounts: ["集計表を保存", "Save these counts"],
  remove: ["外す", "Remove"],
  asNumber: ["実数", "Number"],
  asShare: ["割合", "Share"],
  overTime: ["推移", "Over time"],
  byGroup: ["{0}別", "By {0}"],
  crossTable: ["集計表（該当 / 全体）", "Table (those with it / all)"],
  anyOfThem: ["いずれか", "any of them"],
  all: ["全体", "All"],
  distribution: ["{0}の分布", "Distribution of {0}"],
  spread: ["最小 {0}・中央 {1}・最大 {2}", "least {0}, median {1}, most {2}"],
  wordings: ["表現", "Wordings"],
  merged: ["ここにまとめて数えた表現：{0} 種類", "Wordings that are counted together here: {0}"],
  allNotes: ["すべての記録", "All notes"],
  findNotes: ["本文や ID で絞り込む", "Words or an ID"],
  listed: ["記録 {0} 件", "Notes: {0}"],
  context: ["本文", "In the note"],
  moreMentions: ["ほか {0} か所", "and {0} more"],
  first: ["最初", "First"],
  last: ["最後", "Last"],

  previous: ["前へ", "Previous"],
  next: ["次へ", "Next"],
  close: ["閉じる", "Close"],
  pickHint: ["本文の印を押すと、詳細が出ます。", "Press a mark in the note to see its details."],
  correctHint: ["本文の印を押すと、修正や削除ができます。", "Press a mark in the note to change or delete it."],
  delete: ["削除", "Delete"],
  otherAttributes: ["その他の項目", "Other attributes"],
  addLink: ["追加…", "Add…"],
  addTitle: ["見落としを追加", "Add what was missed"],
  addHint: ["本文で語句を選択するか、入力", "Select words in the note, or type them"],
  addAs: ["種類", "As"],
  add: ["追加", "Add"],
  notInNote: ["その語句はこの記録にありません。本文のとおりに選択してください。", "The note does not have those words. Select them in it."],
  notCorrected: ["この修正は反映されていません。", "This change was not made. "],
  noteChecked: ["この記録は確認済み", "I have checked this note"],
  undo: ["元に戻す", "Undo"],

  sheetNamed: ["シート「{0}」", "sheet “{0}”"],
  rowNumbered: ["{0} 行目", "row {0}"],
  inPlaces: ["（{0}）", " ({0})"],
  stepFailed: ["ステップ {0} で解析に失敗しました。", "The step {0} failed."],
  otherMessage: ["問題がありました。", "Something is wrong."],
  inEnglish: ["詳細（英語）", "Details"],
};

// A browser may refuse storage, above all to a file on disk, and the page must work without it.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export let language = stored((storage) => storage.getItem("language")) ?? (navigator.language.startsWith("ja") ? "ja" : "en");

const numbers = new Intl.NumberFormat("en");

export const number = (n) => numbers.format(n);

export function t(key, ...values) {
  const text = words[key][language === "ja" ? 0 : 1];
  return text.replace(/\{(\d)\}/g, (_, i) => (typeof values[i] === "number" ? number(values[i]) : values[i]));
}

/** Puts the fixed parts of the page in the current language. */
export function translate() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-t]")) node.textContent = t(node.dataset.t);
  for (const node of document.querySelectorAll("[data-t-label]")) node.setAttribute("aria-label", t(node.dataset.tLabel));
  for (const node of document.querySelectorAll("[data-t-placeholder]")) node.placeholder = t(node.dataset.tPlaceholder);
}

export function switchLanguage() {
  language = language === "ja" ? "en" : "ja";
  stored((storage) => storage.setItem("language", language));
  translate();
  document.dispatchEvent(new Event("translated"));
}
