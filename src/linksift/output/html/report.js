// A report's tables. All rows stay in memory, and only one page of them is drawn.

const TONES = ["bad", "warning", "note", "good", ""];
const collator = new Intl.Collator("en", { numeric: true });

const asCell = (value) => (value instanceof Object ? { text: "", ...value } : { text: value ?? "" });
const isEmpty = (cell) => cell.text === "";

function compare(a, b) {
  if (typeof a.text === "number" && typeof b.text === "number") return a.text - b.text;
  return TONES.indexOf(a.tone ?? "") - TONES.indexOf(b.tone ?? "") || collator.compare(a.text, b.text);
}

function drawValue(cell, style) {
  if (cell.items) {
    const items = cell.items.map((item) => element("li", {}, address(item, true)));
    return element("details", {}, element("summary", {}, figure(cell.text)), element("ul", {}, ...items));
  }
  if (/^https?:\/\//.test(cell.href)) return element("a", { href: cell.href, target: "_blank", rel: "noopener noreferrer" }, cell.text);
  if (style === "url") return address(cell.text, cell.clickable);
  if (style === "badge") return element("span", { class: `badge ${cell.tone ?? ""}` }, String(cell.text));
  return element("bdi", {}, typeof cell.text === "number" ? figure(cell.text) : cell.text);
}

function drawCell(cell, { style, title }) {
  const value = !isEmpty(cell) && drawValue(cell, style);
  const detail = cell.detail && element("p", { class: "detail" }, cell.detail);
  const content = (value || detail) && element("div", {}, value, detail);
  return element("td", { class: `is-${style}`, "data-title": title }, content);
}

class Table {
  constructor(source) {
    const { columns, rows, pageSize, groups } = JSON.parse(source.textContent);
    Object.assign(this, { columns, pageSize, section: source.parentNode, menus: new Map(), start: 0 });
    this.rows = this.sorted = rows.map((values) => ({ cells: values.map(asCell) }));
    this.buildControls();
    this.buildGroups(groups);
    this.buildFrame();
    this.groupBy(groups[0]);
  }

  buildControls() {
    const label = `Search ${this.section.getAttribute("aria-label").toLowerCase()}`;
    this.search = element("input", { type: "search", class: "control", placeholder: label, "aria-label": label });
    this.columns.forEach((column, index) => column.filter && this.menus.set(index, this.buildMenu(column, index)));
    const top = this.section.querySelector(".top");
    top.append(this.search, ...this.menus.values());
    top.addEventListener("input", () => this.filter());
  }

  buildGroups(titles) {
    this.groupButtons = new Map();
    for (const title of titles) {
      const node = element("button", { type: "button", class: "control" }, `By ${title === "URL" ? title : title.toLowerCase()}`);
      node.addEventListener("click", () => this.groupBy(title));
      this.groupButtons.set(title, node);
    }
    this.search.before(...this.groupButtons.values());
  }

  groupBy(title) {
    this.group = this.columns.findIndex((column) => column.title === title);
    for (const [name, node] of this.groupButtons) node.setAttribute("aria-pressed", name === title);
    this.headings.forEach((heading, index) => (heading.hidden = index === this.group));
    this.filter();
  }

  // Each group stands where its first row would.
  grouped(rows) {
    this.groups = Map.groupBy(rows, ({ cells }) => cells[this.group].text);
    return [...this.groups.values()].flat();
  }

  buildMenu({ title }, index) {
    const counts = new Map();
    for (const { cells } of this.rows) {
      const value = String(cells[index].text);
      if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    const menu = element("select", { class: "control", "aria-label": title }, new Option(`Any ${title.toLowerCase()}`, ""));
    for (const [value, count] of [...counts].sort((a, b) => b[1] - a[1])) {
      menu.append(new Option(`${value} (${figure(count)})`, value));
    }
    menu.hidden = counts.size === 0;
    return menu;
  }

  buildFrame() {
    const button = (label, press, attributes = {}) => {
      const node = element("button", { type: "button", ...attributes }, label);
      node.addEventListener("click", press);
      return node;
    };
    this.headings = this.columns.map(({ title, style }, index) =>
      element("th", { scope: "col", class: `is-${style}` }, button(title, () => this.sortBy(index))),
    );
    this.body = element("tbody");
    this.nothing = element("p", { class: "saying" }, "Nothing matches.");
    this.range = element("span", { class: "count" });
    this.previous = button("Previous", () => this.turn(-1), { class: "control" });
    this.next = button("Next", () => this.turn(1), { class: "control" });
    this.pager = element("div", { class: "pager" }, this.range, this.previous, this.next);
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    this.section.append(element("table", {}, head, this.body), this.nothing, this.pager);
  }

  // A heading goes from ascending to descending, and then back to the document's order.
  sortBy(index) {
    const order = { null: "ascending", ascending: "descending" }[this.headings[index].getAttribute("aria-sort")];
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    this.sorted = this.rows;
    if (order) {
      const sign = order === "ascending" ? 1 : -1;
      const byColumn = ({ cells: a }, { cells: b }) =>
        isEmpty(a[index]) - isEmpty(b[index]) || sign * compare(a[index], b[index]);
      this.sorted = [...this.rows].sort(byColumn);
      this.headings[index].setAttribute("aria-sort", order);
    }
    this.filter();
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = [...this.menus].map(([index, menu]) => [index, menu.value]).filter(([, value]) => value);
    const has = (row, word) => {
      row.words ??= row.cells.map((cell) => `${cell.text} ${cell.detail ?? ""}`).join(" ").toLowerCase();
      return row.words.includes(word);
    };
    this.shown = this.sorted.filter(
      (row) => chosen.every(([index, value]) => String(row.cells[index].text) === value) && words.every((word) => has(row, word)),
    );
    if (this.group >= 0) this.shown = this.grouped(this.shown);
    const all = figure(this.rows.length);
    const count = this.shown.length < this.rows.length ? `${figure(this.shown.length)} of ${all}` : all;
    this.section.querySelector(".top .count").textContent = count;
    this.start = 0;
    this.draw();
  }

  turn(step) {
    const start = this.start + step * this.pageSize;
    if (start < 0 || start >= this.shown.length) return;
    this.start = start;
    this.draw();
    if (this.section.getBoundingClientRect().top < 0) this.section.scrollIntoView();
  }

  draw() {
    const rows = this.shown.slice(this.start, this.start + this.pageSize);
    const end = this.start + rows.length;
    this.body.replaceChildren(...rows.flatMap((row, index) => this.drawRow(row.cells, rows[index - 1]?.cells)));
    this.nothing.hidden = rows.length > 0;
    this.pager.hidden = this.shown.length <= this.pageSize;
    this.range.textContent = `${figure(this.start + 1)}–${figure(end)} of ${figure(this.shown.length)}`;
    // Not `disabled`, which would drop the keyboard's focus on the last page.
    this.previous.setAttribute("aria-disabled", this.start === 0);
    this.next.setAttribute("aria-disabled", end === this.shown.length);
  }

  drawRow(cells, above) {
    const row = element("tr", {}, ...cells.map((cell, index) => index !== this.group && drawCell(cell, this.columns[index])));
    const shared = cells[this.group];
    if (!shared || shared.text === above?.[this.group].text) return [row];
    const heading = drawCell(shared, this.columns[this.group]);
    heading.colSpan = cells.length - 1;
    heading.firstChild?.firstChild.after(element("span", { class: "badge" }, figure(this.groups.get(shared.text).length)));
    return [element("tr", { class: "group" }, heading), row];
  }

  // Returns whether this table has such a filter.
  choose(title, value) {
    const menu = this.menus.get(this.columns.findIndex((column) => column.title === title));
    if (!menu) return false;
    menu.value = value;
    this.filter();
    this.section.scrollIntoView();
    menu.focus({ preventScroll: true });
    return true;
  }
}

const tables = [...document.querySelectorAll('script[type="application/json"]')].map((source) => new Table(source));

for (const bar of document.querySelectorAll("[data-filters]")) {
  const value = bar.querySelector("bdi").textContent;
  bar.addEventListener("click", () => tables.findLast((table) => table.choose(bar.dataset.filters, value)));
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select") || !tables.length) return;
  event.preventDefault();
  tables.at(-1).search.focus();
});
