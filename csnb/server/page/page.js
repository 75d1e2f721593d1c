// The page's state, and what its controls do.

import { showEvidence } from "./evidence.js";
import { PHRASES, SAMPLE } from "./phrases.js";
import { describeModel, explain } from "./service.js";
import { showVerdict } from "./verdict.js";
import { byId, labelName, lineage, percent } from "./writing.js";

const LANGUAGE_KEY = "csnb-language";
const NO_RESULT = { text: "", verdict: null, explanation: null };

// A browser may forbid storage.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const remembered = withStorage((storage) => storage.getItem(LANGUAGE_KEY));
const state = {
  language: remembered in PHRASES ? remembered : navigator.language.startsWith("zh") ? "zh" : "en",
  model: null,
  ...NO_RESULT, // `verdict` explains the text's own label, and `explanation` the one that was chosen
  error: null, // a function of the phrases
  isWaiting: false,
  request: 0,
  ownText: "", // what the sample replaced
};
const token = () => byId("token").value.trim();
const typed = () => byId("text").value.replace(/\p{Surrogate}/gu, "\ufffd"); // half an emoji is not valid JSON
const hasEvidence = (verdict) => verdict?.label != null || verdict?.reason === "off topic";

function showStatus() {
  const { verdict, isWaiting, error } = state;
  const say = PHRASES[state.language];
  const isOutdated = verdict !== null && typed() !== state.text;
  const resting = !verdict ? say.waiting : hasEvidence(verdict) ? "" : say.noEvidence;
  byId("hint").textContent = isWaiting ? say.working : isOutdated ? say.outdated : resting;
  byId("verdict").ariaBusy = isWaiting;
  document.body.classList.toggle("outdated", isOutdated || isWaiting);
  byId("error").textContent = error ? error(say) : "";
  byId("restore").hidden = !state.ownText || state.ownText === byId("text").value;
}

function showSubjects(say) {
  const { verdict, explanation } = state;
  const labels = Object.entries(verdict?.probabilities ?? {}).sort((a, b) => b[1] - a[1]);
  const names = new Set(labels.flatMap(([label]) => lineage(label)));
  const options = Array.from(names, (name) => new Option(labelName(name), name));
  byId("subject").replaceChildren(...(verdict?.label == null ? [new Option(say.offTopic, "")] : []), ...options);
  byId("subject").value = explanation?.label ?? "";
  byId("subject-probability").textContent = explanation ? percent(explanation.probability) : "";
}

function show() {
  const { verdict, model } = state;
  const say = PHRASES[state.language];
  document.documentElement.lang = say.tag;
  for (const node of document.querySelectorAll("[data-phrase]")) node.textContent = say[node.dataset.phrase];
  byId("text").placeholder = say.placeholder;
  byId("model").textContent = model ? say.model(model.method, model.labels.length) : "";
  byId("about-numbers").textContent = model?.multi_label ? say.aboutOwnOdds : say.aboutNumbers;
  showStatus();
  showVerdict(hasEvidence(verdict) ? verdict : null, say);
  showSubjects(say);
  showEvidence(state.text, state.explanation, say);
}

// `work` gives the changes to the state.
async function request(work) {
  const number = ++state.request;
  Object.assign(state, { isWaiting: true, error: null });
  showStatus();
  const outcome = await work().catch((error) => ({ error: error instanceof Error ? (say) => say.unreadable : error }));
  if (number !== state.request) return; // a later request has overtaken this one
  Object.assign(state, outcome, { isWaiting: false });
  if (outcome.error?.wantsToken) byId("token-row").hidden = false;
  show();
}

async function classify(text) {
  const model = await describeModel(token());
  const limit = model.limits.explained_characters;
  if (Array.from(text).length > limit) throw (say) => say.tooLong(limit.toLocaleString("en"));
  const verdict = await explain(token(), text);
  return { model, text, verdict, explanation: verdict };
}

async function explainLabel(label) {
  const { text, verdict } = state;
  const explanation = label ? await explain(token(), text, label) : verdict;
  return explanation.fingerprint === verdict.fingerprint ? { explanation } : classify(text); // it was reloaded
}

// As an edit of the user's own, which Ctrl+Z undoes. Setting the value would empty the undo history.
function replaceText(text) {
  byId("text").focus();
  byId("text").select();
  if (!document.execCommand("insertText", false, text)) byId("text").value = text;
  byId("submit").focus(); // so that a phone's keyboard does not open
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  Object.assign(state, NO_RESULT);
  show();
  request(() => classify(typed()));
};
byId("subject").onchange = ({ target }) => request(() => explainLabel(target.value));
byId("text").oninput = showStatus;
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
};
byId("sample").onclick = () => {
  if (byId("text").value !== SAMPLE) {
    state.ownText = byId("text").value || state.ownText;
    replaceText(SAMPLE);
  }
  byId("form").requestSubmit();
};
byId("restore").onclick = () => {
  replaceText(state.ownText);
  state.ownText = "";
  showStatus();
};
byId("language").onclick = () => {
  state.language = state.language === "zh" ? "en" : "zh";
  withStorage((storage) => storage.setItem(LANGUAGE_KEY, state.language));
  show();
};

show();
try {
  state.model = await describeModel(token());
  show();
} catch (error) {
  if (error.wantsToken) byId("token-row").hidden = false;
}
