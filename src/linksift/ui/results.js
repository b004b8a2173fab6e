// The totals, findings and links beside the source.

import { address, element, figure } from "./elements.js";

export const TONES = { warning: "bad", note: "note" };
export const NOTHING = { links: [], findings: [], marks: [], problems: [], domains: 0 };
const ROWS_AT_A_TIME = 100;

const byId = (id) => document.getElementById(id);
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const badge = (severity) => severity && element("span", { class: `badge ${TONES[severity]}` }, severity);

// `reveal` is called with a link's span in the source.
export function show({ links, findings, problems, domains, format }, reveal) {
  const warnings = findings.filter(({ severity }) => severity === "warning").length;
  byId("link-count").textContent = figure(links.length);
  byId("domain-count").textContent = figure(domains);
  byId("warning-count").textContent = figure(warnings);
  byId("warning-count").classList.toggle("bad", warnings > 0);
  fill(byId("problems"), problems, (problem) => element("li", {}, sentence(problem)));
  byId("findings").hidden = !findings.length;
  fill(document.querySelector("#findings ol"), findings, (finding) => findingRow(finding, reveal));
  fill(document.querySelector("#links ol"), links, (link) => linkRow(link, reveal));
  byId("no-links").hidden = links.length > 0 || (!format && problems.length > 0);
  byId("no-links").textContent = format ? "No links were found." : "Links appear here as you type.";
}

function findingRow(finding, reveal) {
  const content = element("div", {}, sentence(finding.message));
  return element("li", { title: finding.code }, badge(finding.severity), content, place(finding, reveal));
}

function linkRow(link, reveal) {
  const remarks = [link.text && `“${link.text}”`, link.kind !== "navigation" && link.kind, link.times > 1 && `${figure(link.times)} times`];
  const detail = element("p", { class: "detail" }, remarks.filter(Boolean).join(" · "));
  const content = element("div", {}, address(link.url, link.clickable), detail);
  return element("li", {}, content, badge(link.severity), place(link, reveal));
}

function place({ where, span }, reveal) {
  if (!span) return element("span", { class: "detail" }, where);
  const button = element("button", { type: "button", class: "quiet detail", title: "Show it in the source" }, where);
  button.addEventListener("click", () => reveal(span));
  return button;
}

function fill(list, items, drawRow) {
  const addFrom = (start) => {
    const end = start + ROWS_AT_A_TIME;
    list.append(...items.slice(start, end).map(drawRow));
    if (end >= items.length) return;
    const more = element("button", { type: "button", class: "quiet" }, `Show more (${figure(items.length - end)} left)`);
    list.append(element("li", {}, more));
    more.addEventListener("click", () => {
      more.parentNode.remove();
      addFrom(end);
      list.children[end].querySelector("a, button")?.focus();
    });
  };
  list.hidden = !items.length;
  list.replaceChildren();
  addFrom(0);
}
