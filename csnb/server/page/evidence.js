// The deciding words, the text with its highlights, and the clusters behind them.

import { distinctWords } from "./words.js";
import { byId, element, signed } from "./writing.js";

const DECIDING_WORDS = 8;
const DISSENTING_WORDS = 2; // the strongest of the other side are listed too
const CLUSTERS_SHOWN = 4;
const WORDS_SHOWN = 5;
const FAINTEST = 0.08; // of the strongest word; marking weaker ones would colour the whole text
const GAP = 6; // pixels from a picked word to its answer

const side = (score) => (score < 0 ? "against" : "for");
const few = (words) => words.slice(0, WORDS_SHOWN).join("、");
const picked = () => byId("marked").querySelector(".picked");

function unpick() {
  picked()?.classList.remove("picked");
  byId("detail").replaceChildren();
}

// Under the picked word, for as long as that is in sight.
function placeDetail() {
  if (!picked()) return;
  const detail = byId("detail");
  const word = [...picked().getClientRects()].at(-1);
  const [reading, card] = ["reading", "evidence"].map((id) => byId(id).getBoundingClientRect());
  detail.hidden = word.bottom < reading.top || word.top > reading.bottom;
  detail.style.top = `${word.bottom - card.top + GAP}px`;
  detail.style.left = `${Math.min(word.left - card.left, card.width - detail.offsetWidth - GAP)}px`;
}

function pick(mark, { word, contribution, via_similar }, cluster, say) {
  unpick();
  mark.classList.add("picked");
  const notes = [
    word.places.length > 1 && say.repeated(word.places.length, signed(word.total)),
    via_similar && say.similar,
    cluster && say.itsCluster(few(cluster.keywords)),
  ];
  const lines = notes.filter(Boolean).map((note) => element("p", "note", note));
  byId("detail").append(element("strong", "", `${word.name} ${signed(contribution)}`), ...lines);
  placeDetail();
  byId("detail").scrollIntoView({ block: "nearest" });
}

function jumpTo(mark) {
  const reading = byId("reading");
  reading.scrollTop = mark.offsetTop - reading.clientHeight / 3;
  mark.scrollIntoView({ block: "nearest" });
  mark.click();
}

// Returns each occurrence's mark.
function showText(characters, words, clusters, say) {
  const clusterOf = new Map(clusters.map((cluster) => [cluster.id, cluster]));
  const [pieces, marks] = [document.createDocumentFragment(), new Map()];
  let position = 0;
  for (const place of words.flatMap((word) => word.places).sort((a, b) => a.start - b.start)) {
    const written = characters.slice(place.start, place.end).join("");
    const mark = element("mark", side(place.contribution), written);
    mark.classList.toggle("similar", place.via_similar);
    mark.style.setProperty("--strength", Math.abs(place.word.total / words[0].total));
    mark.onclick = () => pick(mark, place, clusterOf.get(place.cluster), say);
    pieces.append(characters.slice(position, place.start).join(""), mark);
    marks.set(place, mark);
    position = place.end;
  }
  pieces.append(characters.slice(position).join(""));
  byId("marked").replaceChildren(pieces);
  byId("reading").scrollTop = 0;
  return marks;
}

function decidingWord({ name, total, places }, marks) {
  const button = element("button", side(total), name, " ", element("span", "number", signed(total)));
  let clicks = 0;
  button.onclick = () => jumpTo(marks.get(places[clicks++ % places.length]));
  return element("li", "", button);
}

function showClusters(words, clusters, say) {
  const rows = new Map(clusters.map((cluster) => [cluster.id, { ...cluster, total: 0, found: new Set() }]));
  for (const place of words.flatMap((word) => word.places).filter(({ cluster }) => rows.has(cluster))) {
    rows.get(place.cluster).total += place.contribution;
    rows.get(place.cluster).found.add(place.name);
  }
  const line = (title, ...rest) => element("p", "words", element("span", "note", title), ...rest);
  const list = (title, members) => (members.length ? line(title, element("span", "", few(members))) : "");
  const strongest = [...rows.values()].sort((a, b) => Math.abs(b.total) - Math.abs(a.total));
  const items = strongest.slice(0, CLUSTERS_SHOWN).map(({ total, found, keywords, expansion }) => {
    const head = line(say.inText, element("strong", "", few([...found])), element("span", "number", signed(total)));
    return element("li", side(total), head, list(say.keywords, keywords), list(say.expansion, expansion));
  });
  byId("clusters").replaceChildren(...items);
  byId("groups").hidden = !items.length;
}

export function showEvidence(text, explanation, say) {
  const characters = Array.from(text); // the service counts code points; a JavaScript string does not
  const words = distinctWords(explanation?.words ?? []);
  const clusters = explanation?.clusters ?? [];
  const strong = words.filter((word) => Math.abs(word.total) > FAINTEST * Math.abs(words[0].total));
  unpick();
  byId("evidence").hidden = !words.length;
  const marks = showText(characters, strong, clusters, say);
  const dissenting = strong.filter((word) => side(word.total) !== side(strong[0].total));
  const deciding = new Set([...strong.slice(0, DECIDING_WORDS), ...dissenting.slice(0, DISSENTING_WORDS)]);
  byId("deciding").replaceChildren(...Array.from(deciding, (word) => decidingWord(word, marks)));
  showClusters(words, clusters, say);
}

// The text is one Tab stop, and the arrow keys go from word to word.
byId("reading").onkeydown = (event) => {
  const step = { ArrowRight: "nextElementSibling", ArrowLeft: "previousElementSibling" }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const mark = picked() ? picked()[step] : byId("marked").firstElementChild;
  mark?.scrollIntoView({ block: "nearest" });
  mark?.click();
};
addEventListener("keydown", ({ key }) => key === "Escape" && unpick());
addEventListener("click", ({ target }) => target.closest("mark, #deciding, #detail") || unpick());
addEventListener("resize", placeDetail);
byId("reading").onscroll = placeDetail;
