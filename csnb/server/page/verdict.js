// The labels that a text gets, and every label's probability.

import { byId, element, labelName, percent } from "./writing.js";

const LABELS_SHOWN = 5;
const LONGEST_NAME_BESIDE_A_BAR = 8; // ems

// A name's width, or a little more.
const characterEms = (character) => (/[A-Zmw]/.test(character) ? 0.9 : /[ -~›]/.test(character) ? 0.65 : 1.02);
const ems = (name) => Array.from(name, characterEms).reduce((sum, width) => sum + width, 0);
// A name may wrap after these marks, before it breaks inside a word.
const wrapping = (name) => name.split(/(?<=[_/.、])/).flatMap((part) => [part, document.createElement("wbr")]);

function bar(label, share, isGiven) {
  const track = element("span", "track");
  track.style.setProperty("--share", share);
  const name = element("span", "name", ...wrapping(labelName(label)));
  return element("li", isGiven ? "given" : "", name, track, element("span", "number", percent(share)));
}

function showWinners([[name, share], ...others]) {
  byId("winner").style.setProperty("--ems", Math.max(ems(name), ...others.map(([other]) => ems(other))));
  byId("label").replaceChildren(...wrapping(name));
  byId("probability").textContent = percent(share);
  const line = ([other, its]) =>
    element("p", "winner", element("strong", "", ...wrapping(other)), " ", element("span", "share", percent(its)));
  byId("other-winners").replaceChildren(...others.map(line));
}

// `verdict` is null where there is none to show.
export function showVerdict(verdict, say) {
  const given = verdict?.label == null ? [] : (verdict.labels ?? [verdict.label]).map(String);
  // JavaScript reorders keys that look like integers.
  const ranked = Object.entries(verdict?.probabilities ?? {}).sort((a, b) => b[1] - a[1]);
  const bars = ranked.map(([label, share]) => bar(label, share, given.includes(label)));
  const widest = Math.max(3, ...ranked.map(([label]) => ems(labelName(label))));
  byId("verdict").style.setProperty("--ems", widest);
  byId("verdict").classList.toggle("long-names", widest > LONGEST_NAME_BESIDE_A_BAR);
  byId("verdict").classList.toggle("off-topic", !given.length);
  byId("probabilities").replaceChildren(...bars.slice(0, LABELS_SHOWN));
  byId("more-probabilities").replaceChildren(...bars.slice(LABELS_SHOWN));
  byId("more").hidden = bars.length <= LABELS_SHOWN;
  byId("winner").hidden = !verdict;
  byId("label").textContent = "";
  if (!verdict) return;
  const winners = given.map((label) => [labelName(label), verdict.probabilities[label]]);
  showWinners(winners.length ? winners : [[say.offTopic, verdict.probability]]);
}
