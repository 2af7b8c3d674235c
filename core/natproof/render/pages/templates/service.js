const byId = (id) => document.getElementById(id);
const form = document.querySelector("form");
const fields = Object.fromEntries(["text", "question", "evidence"].map((id) => [id, byId(id)]));
const provers = [...form.querySelectorAll("[name=prover]")];
const [state, fault, results, attached] = ["state", "fault", "results", "attached"].map(byId);
const bodyBytes = Number(form.dataset.bodyBytes);
const EXAMPLE = {
  text: "Sure! The depot opened in 1998. It has 40 employees. It is not open on Sundays.",
  question: "",
  evidence: "The depot opened in 1989. It has 40 employees. The depot is open on Saturdays.",
};

let files = [];
let running = null;  // The AbortController of the requests under way.
let shown = null;  // The input that the results are about, and what to say while it is unchanged.

const input = () => ({
  ...Object.fromEntries(Object.entries(fields).map(([id, field]) => [id, field.value])),
  provers: provers.filter((box) => box.checked).map((box) => box.value),
});
const signature = () => JSON.stringify([input(), files]);
const sentence = (message) => message[0].toUpperCase() + message.slice(1).replace(/(?<![.?])$/, ".");
const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en", { maximumSignificantDigits: 3 })} MB`;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// What was entered outlasts a reload, and ends with the tab. Storage may be full or switched off.
function store(key, value) {
  try {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

function stored(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

function fill(values) {
  for (const [id, field] of Object.entries(fields)) field.value = values[id] ?? "";
  if (provers.some((box) => values.provers?.includes(box.value))) {
    for (const box of provers) box.checked = values.provers.includes(box.value);
  }
}

function complain(message) {
  fault.textContent = message ?? "";
  fault.hidden = !message;
}

function refresh() {
  const stale = shown !== null && results.hasChildNodes() && shown.signature !== signature();
  results.classList.toggle("stale", stale);
  const said = stale ? "The result below is out of date: check again." : shown?.message;
  state.textContent = running ? "Checking…" : said ?? "";
  byId("check").setAttribute("aria-disabled", running !== null);
  byId("cancel").hidden = running === null;
  const before = pasted().length;
  byId("numbers").textContent = before > 1 ? `It is [1] to [${before}].` : before && files.length ? "It is [1]." : "";
  attached.querySelectorAll("b").forEach((number, at) => (number.textContent = `[${before + at + 1}] `));
  byId("example").hidden = files.length > 0 || Object.values(fields).some((field) => field.value);
}

// Pasted evidence is one source, unless its lines number several as [1], [2] and so on.
function pasted() {
  const text = fields.evidence.value;
  const parts = text.trim().split(/^(?=\[\d+\])/m);
  const numbered = parts.every((part, at) => part.startsWith(`[${at + 1}]`));
  return numbered ? parts.map((part) => part.replace(/^\[\d+\]:?\s*/, "")) : text.trim() ? [text] : [];
}

function changed() {
  store("input", input());
  refresh();
}

function attach(list) {
  files = list;
  store("files", files);
  attached.replaceChildren(...files.map((file) => {
    const remove = element("button", { type: "button", textContent: "✕", ariaLabel: `Remove ${file.name}` });
    remove.addEventListener("click", () => attach(files.filter((other) => other !== file)));
    const item = element("li");
    item.append(element("b"), element("bdi", { textContent: file.name }), remove);
    return item;
  }));
  refresh();
}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

// The ending is kept, since it gives the format.
function unused(name, copy = 1) {
  const tried = copy === 1 ? name : name.replace(/(\.[^.]*(\.gz)?)?$/i, ` (${copy})$&`);
  return files.some((file) => file.name === tried) ? unused(name, copy + 1) : tried;
}

async function add(chosen) {
  complain(null);
  const most = bodyBytes * 3 / 4;  // Base64 makes four bytes of three.
  for (const file of chosen) {
    if (file.size > most) {
      complain(`${file.name} has ${megabytes(file.size)}, and this service takes files of up to ${megabytes(most)}.`);
      continue;
    }
    try {
      const added = await encoded(file);
      const name = unused(added.name);
      if (name !== added.name) complain(`${added.name} was attached already, so this one is called ${name}. Remove either if you meant to replace it.`);
      attach([...files, { ...added, name }]);
    } catch {
      complain(`${file.name} could not be read.`);
    }
  }
}

async function* jsonLines(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// Gives {html} or {error}, whatever the service or a proxy in front of it answers.
async function request(body, signal, onProgress) {
  try {
    const headers = { "Content-Type": "application/json" };
    const reply = await fetch("verify?format=progress", { method: "POST", headers, body: JSON.stringify(body), signal });
    if (!reply.ok) {
      const error = (await reply.json().catch(() => null))?.error;
      return { error: (typeof error === "string" && error) || `the service answered with status ${reply.status}` };
    }
    for await (const line of jsonLines(reply)) {
      if (line.html || line.error) return line;
      onProgress(line);
    }
    return { error: "the service's reply ended before the result" };
  } catch {
    return { error: "the service did not answer. Is it still running?" };
  }
}

async function checkWith(prover, body, signal) {
  const column = byId("column").content.firstElementChild.cloneNode(true);
  const [heading, waiting, bar, note] = column.querySelectorAll("h2, .waiting, progress, .note");
  const start = Date.now();
  heading.textContent = prover;
  note.textContent = "Reading…";
  results.append(column);
  const { html, error } = await request({ ...body, prover }, signal, ({ done, total }) => {
    if (done) Object.assign(bar, { max: total, value: done });
    note.textContent = `${done} of ${total} checked, ${Math.round((Date.now() - start) / 1000)} s`;
  });
  if (html) waiting.outerHTML = html;  // The service has escaped every piece of the user's text.
  else waiting.replaceWith(element("p", { className: "panel fault", role: "alert", textContent: sentence(error) }));
  return Boolean(html);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (running) return;
  const { text, question, provers: chosen } = input();
  complain(chosen.length ? null : "Tick at least one prover.");
  if (!chosen.length) return;
  const evidence = pasted();
  const citations = evidence.length + files.length > 0;
  const body = { text, files, evidence, citations, ...(question.trim() && { question }) };
  const { signal } = (running = new AbortController());
  shown = { signature: signature() };
  results.replaceChildren();
  refresh();
  const succeeded = await Promise.all(chosen.map((prover) => checkWith(prover, body, signal)));
  if (signal.aborted) results.replaceChildren();
  shown.message = signal.aborted ? "Cancelled." : succeeded.every(Boolean) ? "Done." : "The check failed.";
  running = null;
  refresh();
  if (results.getBoundingClientRect().top > innerHeight - 240) state.scrollIntoView({ block: "start" });
});
form.addEventListener("input", changed);
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
byId("cancel").addEventListener("click", () => running?.abort());
byId("example").addEventListener("click", () => {
  fill(EXAMPLE);
  changed();
  byId("check").focus();
});
byId("files").addEventListener("change", ({ target }) => {
  add([...target.files]);
  target.value = "";
});

fill(stored("input") ?? {});
attach(stored("files") ?? []);
