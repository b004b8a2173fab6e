// Sends the source to the server whenever it or a choice changes, and wires up the buttons.

import { box, followEdit, insert, mark, reveal, richText } from "./editor.js";
import { element, figure } from "./elements.js";
import { NOTHING, show } from "./results.js";

const byId = (id) => document.getElementById(id);
const on = (id, listener) => byId(id).addEventListener("click", listener);
const choices = byId("choices");

let file = null; // A file that the text box cannot show.
let name = "";
let result = NOTHING;
let undoRichPaste = null;
let busy = false;
let stale = false;

async function ask(view) {
  const query = new URLSearchParams(new FormData(choices));
  query.set("name", name);
  if (file) query.set("file", "on");
  const response = await fetch(`${view}?${query}`, { method: "POST", body: file ?? box.value }).catch(() => {
    throw new Error(`${file ? "the file cannot be read, or " : ""}linksift ui is no longer running`);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// One request at a time: what changes meanwhile is sent next, and an answer to older text is never shown.
async function refresh() {
  stale = true;
  if (busy) return;
  setBusy(true);
  while (stale) {
    stale = false;
    const answer = await sift();
    if (stale) continue;
    if ("text" in answer) setSource({ text: answer.text, title: name, format: choices.elements.format.value });
    else present(answer);
  }
  setBusy(false);
}

async function sift() {
  try {
    return file || box.value ? await (await ask("links")).json() : NOTHING;
  } catch (error) {
    return { ...NOTHING, problems: [error.message] };
  }
}

function setBusy(value) {
  busy = value;
  byId("results").setAttribute("aria-busy", value);
}

function present(answer) {
  result = answer;
  show(result, reveal);
  mark(result.marks.toSorted((a, b) => a.span[0] - b.span[0]));
  byId("about").textContent = [name, result.format].filter(Boolean).join(" · ");
  byId("copy").disabled = byId("csv").disabled = !result.links.length;
  byId("linkify").disabled = Boolean(file) || !result.format;
}

function setSource({ text = "", upload = null, title = "", format = "" }) {
  [file, name, box.value, choices.elements.format.value] = [upload, title, text, format];
  byId("editor").hidden = Boolean(file);
  byId("file").hidden = !file;
  byId("file-name").textContent = name;
  byId("file-size").textContent = file ? `${figure(Math.ceil(file.size / 1024))} KiB` : "";
  byId("pasted").hidden = true;
  for (const list of document.querySelectorAll(".list")) list.scrollTop = 0;
  mark([]);
  refresh();
}

const openFile = (upload) => setSource({ upload, title: upload.name });

function paste(event) {
  if (event.target !== box && event.target.matches("input:not([type=checkbox]), textarea")) return;
  const clipboard = event.clipboardData;
  const plain = clipboard.getData("text/plain");
  const html = richText(clipboard);
  if (event.target === box && !html && (plain || !clipboard.files.length)) return;
  event.preventDefault();
  if (!html && !plain) return clipboard.files.length && openFile(clipboard.files[0]);
  if (file) setSource({});
  const text = box.value.slice(0, box.selectionStart) + plain + box.value.slice(box.selectionEnd);
  const format = choices.elements.format.value;
  insert(html || plain);
  if (!html) return;
  undoRichPaste = () => setSource({ text, format });
  choices.elements.format.value = "html";
  byId("pasted").hidden = false;
  refresh();
}

async function copy(button, text) {
  await navigator.clipboard.writeText(text);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1200);
}

async function downloadCsv() {
  // Without the mark, Excel would not read it as UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", await (await ask("csv")).blob()], { type: "text/csv" }));
  element("a", { href, download: "links.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function showLinkified() {
  byId("html").value = await (await ask("linkified")).text();
  byId("linkified").showModal();
}

box.addEventListener("input", () => {
  byId("pasted").hidden = true;
  if (!box.value) return setSource({});
  followEdit();
  refresh();
});
for (const control of choices.elements) control.addEventListener("change", refresh);
choices.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("paste", paste);

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}
byId("picker").addEventListener("change", ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = "";
});

on("open", () => byId("picker").click());
on("example", () => setSource({ text: byId("sample").textContent }));
on("clear", () => (setSource({}), box.focus()));
on("plain", () => undoRichPaste());
on("copy", ({ target }) => copy(target, result.links.map(({ url }) => `${url}\n`).join("")));
on("csv", downloadCsv);
on("linkify", showLinkified);
on("copy-html", ({ target }) => copy(target, byId("html").value));
on("close", () => byId("linkified").close());
window.addEventListener("unhandledrejection", ({ reason }) => show({ ...result, problems: [reason.message] }, reveal));
