// Users' text and the model's words reach the page only as text nodes, never as markup.

import { PHRASES, SAMPLE } from "./phrases.js";

const LABELS_SHOWN = 5;
const CLUSTERS_SHOWN = 4;
const WORDS_SHOWN = 5;
const FAINTEST = 0.08; // of the strongest word; marking weaker ones would colour the whole text

const byId = (id) => document.getElementById(id);
const state = {
  language: navigator.language.startsWith("zh") ? "zh" : "en",
  model: null,
  text: "",
  explanation: null,
  error: null, // a function of the phrases, so that it follows the language
  request: 0,
};
const phrases = () => PHRASES[state.language];
// Rounding must not claim certainty.
const percent = (share) => (share > 0.999 ? ">99.9%" : share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);
const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function bar([label, share]) {
  const track = element("span", "track");
  track.style.setProperty("--share", share);
  return element("li", "", element("span", "name", label), track, element("span", "number", percent(share)));
}

function showVerdict(explanation) {
  const labelled = explanation?.label != null;
  // JavaScript reorders keys that look like integers.
  const ranked = labelled ? Object.entries(explanation.probabilities).sort((a, b) => b[1] - a[1]) : [];
  byId("hint").textContent = labelled ? "" : explanation ? phrases().noEvidence : phrases().waiting;
  byId("winner").hidden = !labelled;
  byId("label").textContent = labelled ? explanation.label : "";
  byId("probability").textContent = labelled ? percent(explanation.probability) : "";
  byId("probabilities").replaceChildren(...ranked.slice(0, LABELS_SHOWN).map(bar));
  byId("more-probabilities").replaceChildren(...ranked.slice(LABELS_SHOWN).map(bar));
  byId("more").hidden = ranked.length <= LABELS_SHOWN;
}

function pick(word, written) {
  const cluster = state.explanation.clusters.find(({ id }) => id === word.cluster);
  const parts = [`${written} ${signed(word.contribution)}`];
  if (word.via_similar) parts.push(phrases().similar);
  if (cluster) parts.push(`${phrases().keywords}: ${cluster.keywords.slice(0, WORDS_SHOWN).join(" ")}`);
  byId("detail").textContent = parts.join(" · ");
}

function marked(word, written, strongest) {
  const mark = element("mark", word.contribution < 0 ? "against" : "for", written);
  mark.classList.toggle("similar", word.via_similar);
  mark.style.setProperty("--strength", Math.abs(word.contribution) / strongest);
  mark.title = signed(word.contribution);
  mark.tabIndex = 0;
  mark.onfocus = mark.onclick = () => pick(word, written);
  return mark;
}

function showEvidence(text, words) {
  const characters = Array.from(text); // the service counts code points; a JavaScript string does not
  const slice = (start, end) => characters.slice(start, end).join("");
  const strongest = words.reduce((most, word) => Math.max(most, Math.abs(word.contribution)), 0);
  const strong = words.filter((word) => Math.abs(word.contribution) > FAINTEST * strongest);
  const pieces = document.createDocumentFragment();
  let position = 0;
  for (const word of strong.sort((a, b) => a.start - b.start)) {
    pieces.append(slice(position, word.start), marked(word, slice(word.start, word.end), strongest));
    position = word.end;
  }
  pieces.append(slice(position));
  byId("marked").replaceChildren(pieces);
  byId("detail").textContent = phrases().pickWord;
}

function wordLine(title, words) {
  if (!words.length) return "";
  return element("p", "words", element("span", "note", title), words.slice(0, WORDS_SHOWN).join("、"));
}

function showClusters(words, clusters) {
  const rows = clusters.map((cluster) => {
    const members = words.filter((word) => word.cluster === cluster.id);
    const total = members.reduce((sum, word) => sum + word.contribution, 0);
    return { cluster, total, found: [...new Set(members.map(({ word }) => word))].slice(0, WORDS_SHOWN) };
  });
  rows.sort((a, b) => Math.abs(b.total) - Math.abs(a.total));
  const items = rows.slice(0, CLUSTERS_SHOWN).map(({ cluster, total, found }) => {
    const weight = element("span", `number ${total < 0 ? "against" : "for"}`, signed(total));
    const head = element("p", "found", element("strong", "", found.join(" ")), weight);
    const { keywords, expansion } = phrases();
    return element("li", "", head, wordLine(keywords, cluster.keywords), wordLine(expansion, cluster.expansion));
  });
  byId("clusters").replaceChildren(...items);
  byId("groups").hidden = !items.length;
}

function show() {
  const { explanation, model, error } = state;
  document.documentElement.lang = phrases().tag;
  for (const node of document.querySelectorAll("[data-phrase]")) node.textContent = phrases()[node.dataset.phrase];
  byId("text").placeholder = phrases().placeholder;
  byId("error").textContent = error ? error(phrases()) : "";
  byId("model").textContent = model ? phrases().model(model.method, model.labels.length) : "";
  showVerdict(explanation);
  const { words, clusters } = explanation?.label != null ? explanation : { words: [], clusters: [] };
  byId("evidence").hidden = !words.length;
  showEvidence(state.text, words);
  showClusters(words, clusters);
}

// Rejects with a function that words the failure.
async function call(path, body) {
  const token = byId("token").value.trim();
  if (/[^!-~]/.test(token)) throw (say) => say.needsToken; // no header could carry it
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  });
  if (response.ok) return response.json();
  if (response.status === 401) {
    byId("token-row").hidden = false;
    throw (say) => say.needsToken;
  }
  const { detail } = await response.json();
  throw (say) => say.refused(detail);
}

async function explain(text) {
  state.model = await call("v1/model");
  const limit = state.model.limits.explained_characters;
  if (Array.from(text).length > limit) throw (say) => say.tooLong(limit.toLocaleString("en"));
  return (await call("v1/explain", { texts: [text] })).results[0];
}

byId("form").onsubmit = async (event) => {
  event.preventDefault();
  const request = ++state.request;
  const text = byId("text").value.replace(/\p{Surrogate}/gu, "\ufffd"); // half an emoji is not valid JSON
  const outcome = { text, explanation: null, error: null };
  try {
    outcome.explanation = await explain(text);
  } catch (failure) {
    outcome.error = failure instanceof Error ? (say) => say.unreachable : failure;
  }
  if (request !== state.request) return; // a later request has overtaken this one
  Object.assign(state, outcome);
  show();
};
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
};
byId("sample").onclick = () => {
  byId("text").value = SAMPLE;
  byId("form").requestSubmit();
};
byId("language").onclick = () => {
  state.language = state.language === "zh" ? "en" : "zh";
  show();
};

show();
state.model = await call("v1/model").catch(() => null); // with a token, this brings up its field
show();
