// @ts-check
// The program's own messages, which are English and written for the command line, as the views say them.

import { el } from "./dom.js";
import { language, t } from "./words.js";

/**
 * Each entry has words by which a message is known, its Japanese and, where the message names a flag, its English.
 * {n0}, {n1} stand for the numbers from those words on, and {q0} for the first name in quotes.
 * A test holds that the program still has each entry's words.
 * @type {[string, string, string?][]}
 */
const catalogue = [
  // A file that cannot be read.
  ["a PDF file", "これは PDF ファイルで、表としては読めません。元のデータを xlsx か CSV で保存してください。"],
  ["an old Office file", "これは古い形式（xls など）か、パスワード付きのファイルです。Excel で開き、パスワードなしの xlsx で保存し直してください。"],
  ["not a table that can be read", "このファイルは表として読めません。xlsx か CSV で保存し直してください。"],
  ["this is a web page", "このファイルの中身はウェブページ（HTML）か XML です。Excel で開き、xlsx か CSV で保存し直してください。"],
  ["this is a Word (docx) file", "これは Word のファイルです。xlsx か CSV の表を選んでください。"],
  ["not an xlsx workbook", "これは xlsx ではない圧縮ファイル（zip、ods、xlsb など）です。xlsx か CSV で保存し直してください。"],
  ["the workbook is damaged", "ブックが壊れているか、途中で切れています。Excel で開いて保存し直してください。"],
  ["the gzip data is cut short", "圧縮ファイルが壊れているか、途中で切れています。もう一度コピーしてください。"],
  ["the workbook unpacks to far more", "ブックが大きすぎます。CSV で保存してください。"],
  ["the workbook is over the limit", "ブックが上限の {n0} MiB を超えています。CSV で保存してください。"],
  ["the workbook's text is over", "ブックの文字の量が上限を超えています。CSV で保存してください。"],
  ["a cell is over the limit", "セルが上限の {n0} MiB を超えています。"],
  ["the row runs on for over", "行が長すぎます。閉じていない引用符（\"）がないか確かめてください。"],
  ["the row has over", "列が多すぎます。"],
  ["is not closed properly", "引用符（\"）で始まるセルが正しく閉じていません。セル全体を引用符で囲み、中の引用符は二つ重ねてください。"],
  ["not valid UTF-8", "UTF-8 として読めません。文字コードを選び直してください。", "This is not valid UTF-8. Choose the file's encoding."],
  ["no sheet is named", "シート「{q0}」がありません。"],
  ["only the hidden sheet", "文章の列は、非表示のシート「{q0}」にしかありません。Excel で再表示してください。", "Only the hidden sheet “{q0}” has the text column. Unhide it in Excel."],
  ["which --header-row names", "選んだ見出しの行は空です。", "The header row that you chose is empty."],
  ["no column is named", "「{q0}」という列がありません。見出しの行と列を確かめてください。", "No column is named “{q0}”. Check the header row and the columns."],
  ["two columns are named", "「{q0}」という列が二つあります。片方の名前を変えてください。"],

  // A row that fails.
  ["needs quotes around it", "セルの数が見出しと合いません。区切り文字や改行を含むセルは、引用符で囲んでください。"],
  ["formulas with no stored value", "計算結果が保存されていない数式が {n0} 個あり、空として読みました。Excel で開いて保存し直してください。"],
  ["no stored value", "数式の計算結果が保存されていないか、エラーです。Excel で開いて保存し直してください。"],
  ["split it", "文章が長すぎます。8 MiB 以下に分けてください。"],
  ["send it in parts", "文章やファイルが大きすぎます。分けてください。", "This is too large. Send it in parts."],

  // What was left out.
  ["notes read from", "読んだシート：{sheets}", "Sheets read, with their notes: {sheets}"],
  ["could not be decoded", "この文字コードで読めない文字が {n0} 個あり、� になりました。"],
  ["rows with no id", "ID のない行が {n0} 行あり、row-番号 という ID を付けました。"],
  ["rows with fewer cells", "見出しよりセルの少ない行が {n0} 行あり、末尾が空として読みました。列がずれていないか確かめてください。"],
  ["notes that repeat one of an earlier sheet", "前のシートと同じ記録が {n0} 件あり、二重に数えています。シートを一つだけ選ぶと避けられます。",
    "Notes that repeat one of an earlier sheet, and so count twice: {n0}. To avoid that, read one sheet alone."],
  ["their sheet only repeats rows of another", "他のシートの写しか抜粋であるシートの {n0} 行は、二重に数えないよう読んでいません。",
    "Rows skipped because their sheet is a copy or an extract of another: {n0}."],
  ["hidden sheets of notes skipped", "記録のある非表示のシート {n0} 枚は読んでいません。読むには Excel で再表示してください。",
    "Hidden sheets of notes that were skipped: {n0}. Unhide them in Excel to have them read."],
  ["they lack the text column", "文章の列がないシート {n0} 枚は読んでいません。"],
  ["they lack the id column", "ID の列がないシート {n0} 枚は読んでいません。"],
  ["skipped as a legend or totals", "凡例や集計と思われるシート {n0} 枚は読んでいません。", "Sheets skipped as a legend or totals: {n0}."],
  ["cells cut to the", "Excel の上限（{n0} 文字）で切ったセルが {n1} 個あります。"],
  ["more warnings of the same kinds", "ほかにも同じ種類の注意があります。"],

  // A workbook that someone has corrected in Excel.
  ["has been changed; copy your sheets", "kaiseki が使う非表示のシートが書き換えられています。新しく保存したブックに、行をコピーしてください。"],
  ["the workbook is of format", "このブックは新しい版の kaiseki で保存されています。kaiseki を更新してください。"],
  ["which held the whole texts, is gone", "全文の入ったシート notes がありません。元のブックからコピーしてください。"],
  ["the header must have the columns", "見出しに id と text の列が必要です。元に戻してください。"],
  ["not those that kaiseki wrote", "kaiseki が作ったものではないシート {n0} 枚は読んでいません。"],
  ["columns that are gone from their sheets", "シートから消えた列が {n0} 列あり、その値は空になります。"],
  ["layers left out because their sheets are gone", "シートが消えているため、{n0} 種類の結果がありません。"],
  ["skipped as copies of another", "シート notes の重複した {n0} 行は読んでいません。"],
  ["their note is gone from the notes sheet", "記録がシート notes にない {n0} 行は読んでいません。"],
  ["their words were cleared", "語句が空の {n0} 行は読んでいません。"],
  ["rows whose name was changed", "name だけを変えた行が {n0} 行ありますが、反映されません。text の語句を変えてください。"],
  ["links whose words have no row", "対応する行のない語句を指す関係が {n0} 個あります。"],
  ["an earlier row has this note_no", "同じ note_no と id で本文の違う行があります。どちらかを消すか、note_no を空にしてください。"],
  ["notes with this id", "同じ id の複数の記録にその語句があります。note_no を記入してください。"],
  ["no note has this row's id", "この行の id の記録がありません。シート notes から id をコピーしてください。"],
  ["the row has no words", "語句がありません。text に記入するか、行を削除してください。"],
  ["do not occur in the note", "その語句は記録にありません。シート notes の本文のとおりにコピーしてください。"],
  ["times in the note", "その語句は記録に何度も出てきます。どれを指すか、位置（start）を記入してください。"],
  ["the row is now apart from the others", "この行は同じ箇所の他の行と食い違っています。text にこの行だけの語句を記入してください。"],
  ["another row gives the same words", "同じ語句に違う値を付けた行があります。どちらかを削除してください。"],
  ["must be TRUE or FALSE", "値は TRUE か FALSE にしてください。"],
  ["must be a number", "値は単位やカンマのない数にしてください。"],
  ["must be one of", "値は一覧にあるものから選んでください。"],

  // The server.
  ["no pipeline of that name", "そのパイプラインはサーバーにありません。別のものを選んでください。"],
  ["header names another", "このアドレスからは使えません。kaiseki の起動時に表示されたアドレスで開いてください。"],
  ["the body arrived too slowly", "送信に時間がかかりすぎました。もう一度実行してください。"],
  ["the body was cut short", "送信が途中で切れました。もう一度実行してください。"],
  ["the document stopped the plugin", "この文章では解析のプログラムが止まってしまいます。"],
  ["times in a row and got nothing done", "解析のプログラムが起動できません。kaiseki を起動し直してください。"],
  ["it needs the layer", "このパイプラインには、入力に「{q0}」が必要です。"],
];

/**
 * Returns the rows and sheets that a message names.
 * @param {string} message
 */
function placesIn(message) {
  const places = [...message.matchAll(/, sheet "((?:[^"\\]|\\.)*)"(?:, row (\d+))?|\S:(\d+)(?=[:,)])/g)].map(([, sheet, row, line]) =>
    [sheet && t("sheetNamed", sheet), (row ?? line) && t("rowNumbered", row ?? line)].filter(Boolean).join(" "));
  return places.length ? t("inPlaces", places.join(", ") + (message.endsWith("and more)") ? "…" : "")) : "";
}

/**
 * Returns a message of the program in the page's language. Of one that is not known, such as
 * a plugin's own, the Japanese page says what it can and keeps the original folded.
 * @param {string} [message]
 * @returns {unknown} what to put in an element
 */
export function explain(message = "") {
  const [known, japanese, english] = catalogue.find(([words]) => message.includes(words)) ?? [];
  const template = language === "ja" ? japanese : english;
  if (known === undefined || template === undefined) {
    if (language !== "ja") return message;
    const step = message.match(/^step ([^:]+):/)?.[1];
    return [step ? t("stepFailed", step) : t("otherMessage"), el("details", {}, el("summary", {}, t("inEnglish")), el("span", { lang: "en" }, message))];
  }
  const rest = message.slice(message.indexOf(known));
  const [numbers, quoted] = [rest.match(/\d+/g) ?? [], [...rest.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map((match) => match[1])];
  const sheets = [...rest.matchAll(/(\d+) from sheet "((?:[^"\\]|\\.)*)"/g)].map(([, notes, name]) => `${name} (${notes})`).join(", ");
  return template.replace(/\{(?:([nq])(\d)|sheets)\}/g, (_, kind, i) => (kind ? (kind === "n" ? numbers : quoted)[Number(i)] ?? "?" : sheets)) + placesIn(message);
}
