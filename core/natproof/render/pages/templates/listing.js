// Filters the rows, and unpacks those of the page that is shown. The page's own script defines `fits`.
// The filters, the page and the open row are kept in the address, so Back and a shared link restore them.
const { size, rows, packs } = JSON.parse(document.getElementById("data").textContent);
const [form, count, widen, list, pages, previous, next, heading] =
  ["filters", "count", "widen", "rows", "pages", "previous", "next", "claims"].map((id) => document.getElementById(id));
const menus = [...form.querySelectorAll("select")];
const printed = document.getElementById("printed");
const SEARCHED = "bdi, [dir=auto]";
const NOT_SEARCHED = ".file, .np-place, .np-byline, .np-reasons, .np-absent, .np-fold > summary, sup";
const noun = form.dataset.noun;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const number = (value) => value.toLocaleString("en");
const filters = () => Object.fromEntries(new FormData(form));
const terms = () => fold(filters().text).split(/\s+/).filter(Boolean);
const defaults = filters();
const folded = [];
let found = [];  // The rows that the search finds.
let matches = [];  // Those of them that pass the filters.
let page = 0;
let openRow = 0;  // Counted from 1, among all rows.
let latest = 0;

function filter() {
  const [chosen, wanted] = [filters(), terms()];
  found = [...rows.keys()].filter((at) => wanted.every((term) => (folded[at] ??= fold(rows[at][0])).includes(term)));
  matches = found.filter((at) => fits(rows[at][1], chosen));
}

function save() {
  const state = new URLSearchParams(Object.entries(filters()).filter(([name, value]) => value !== defaults[name]));
  if (page) state.set("page", page + 1);
  if (openRow) state.set("row", openRow);
  if (!state.size && !location.hash) return;
  try {
    history.replaceState(null, "", `#${state}`);
  } catch {}  // Refused in a sandboxed frame, and by some browsers when it is called very often.
}

async function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const field of form.elements) {
    field.value = state.get(field.name) ?? defaults[field.name];
    if (field.selectedIndex < 0) field.value = defaults[field.name];
  }
  filter();
  const place = matches.indexOf(Number(state.get("row")) - 1);
  openRow = place < 0 ? 0 : matches[place] + 1;
  await turn(openRow ? Math.floor(place / size) : (Number.parseInt(state.get("page")) || 1) - 1);
  list.querySelector(".current")?.scrollIntoView();
}

async function picture(at) {
  const bytes = Uint8Array.from(atob(packs[Math.floor(at / size)]), (byte) => byte.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).json())[at % size];
}

function describe(start, shown) {
  const hidden = found.length - matches.length;
  const searching = filters().text.trim() !== "";
  widen.hidden = hidden === 0 || (shown > 0 && !searching);
  if (!shown && !hidden) return `No ${noun} matches.`;
  const them = hidden === 1 ? `${noun}${searching ? " that matches" : ""}` : `${noun}s${searching ? " that match" : ""}`;
  const hiding = `The filters hide ${number(hidden)} ${them}${searching ? " the search" : ""}.`;
  if (!shown) return hiding;
  const showing = `Showing ${number(start + 1)}–${number(start + shown)} of ${number(matches.length)}.`;
  return widen.hidden ? showing : `${showing} ${hiding}`;
}

async function turn(to) {
  page = Math.max(0, Math.min(to, Math.ceil(matches.length / size) - 1));
  save();
  const ticket = ++latest;
  const start = page * size;
  const shown = matches.slice(start, start + size);
  const pictures = await Promise.all(shown.map(picture));
  if (ticket !== latest) return;
  // The templates have escaped all of the users' text in these.
  list.innerHTML = pictures.join("");
  markHits();
  markOpenRow();
  list.querySelector(".current > details")?.setAttribute("open", "");
  count.textContent = describe(start, shown.length);
  printed.textContent = describeFilters();
  pages.hidden = matches.length <= size;
  previous.disabled = page === 0;
  next.disabled = start + size >= matches.length;
}

// Paper has no menus, so it says in words which rows were chosen.
function describeFilters() {
  const chosen = menus.filter((menu) => menu.selectedIndex > 0);
  const parts = chosen.map((menu) => `${menu.labels[0].firstChild.data.trim()}: ${menu.selectedOptions[0].text}`);
  if (terms().length) parts.unshift(`Search: “${filters().text.trim()}”`);
  return parts.length ? `Filtered from ${number(rows.length)} ${noun}s. ${parts.join("; ")}.` : "";
}

function markHits() {
  const wanted = terms();
  const walker = document.createTreeWalker(list, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (wanted.length && walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    const searched = node.parentElement.closest(SEARCHED) && !node.parentElement.closest(NOT_SEARCHED);
    if (searched && wanted.some((term) => fold(node.data).includes(term))) node.replaceWith(...withHits(node.data, wanted));
  }
}

// Folding changes lengths, so each folded character remembers the letter that it came from.
function withHits(text, wanted) {
  const letters = text.match(/\P{M}\p{M}*|\p{M}+/gu);
  const parts = letters.map(fold);
  const [plain, owners] = [parts.join(""), parts.flatMap((part, at) => Array(part.length).fill(at))];
  const hits = new Set();
  for (const term of wanted) {
    for (let at = plain.indexOf(term); at >= 0; at = plain.indexOf(term, at + 1)) {
      for (const owner of owners.slice(at, at + term.length)) hits.add(owner);
    }
  }
  const runs = [];
  letters.forEach((letter, at) => {
    if (runs.at(-1)?.hit === hits.has(at)) runs.at(-1).text += letter;
    else runs.push({ hit: hits.has(at), text: letter });
  });
  const marked = (textContent) => Object.assign(document.createElement("mark"), { className: "hit", textContent });
  return runs.map((run) => (run.hit ? marked(run.text) : run.text));
}

function markOpenRow() {
  for (const row of list.children) row.classList.toggle("current", row.value === openRow);
}

function refilter() {
  filter();
  openRow = 0;
  return turn(0);
}

for (const [button, step] of [[previous, -1], [next, 1]]) {
  button.addEventListener("click", async () => {
    openRow = 0;
    await turn(page + step);
    heading.scrollIntoView();
    heading.focus();
  });
}
list.addEventListener("click", ({ target }) => {
  const row = target.closest(".row");
  const closing = target.closest(".row > details[open] > summary");
  if (!row || (closing && row.value !== openRow)) return;
  openRow = closing ? 0 : row.value;
  markOpenRow();
  save();
});
widen.addEventListener("click", () => {
  for (const menu of menus) menu.selectedIndex = 0;
  refilter();
});
// The page opens on the rows that this link counts.
document.querySelector("a[href='#claims']")?.addEventListener("click", (event) => {
  event.preventDefault();
  form.reset();
  refilter();
  heading.scrollIntoView();
  heading.focus();
});
form.addEventListener("input", refilter);
form.addEventListener("submit", (event) => event.preventDefault());
// A link within the page has done its work by now, and the state goes back into the address.
addEventListener("hashchange", () => (document.getElementById(location.hash.slice(1)) ? save() : restore()));
form.hidden = false;
restore();
