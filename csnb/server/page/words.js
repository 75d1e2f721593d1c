// An explanation's words as a reader sees them. In a web page, a word may hold tags and entities.

const ENTITY = /&(?:amp;)?(#x[\da-f]{1,6};?|#\d{1,7};?|\w{2,32};)/gi;
const MARKUP = /<(script|style)\b.*?<\/\1>|<!--.*?-->|<[^<>]*>/gis;

// The parser gets one entity's name, which can hold no markup.
const decoded = (_, name) => new DOMParser().parseFromString(`<p>&${name}`, "text/html").body.textContent;

const readable = (written) => written.replace(MARKUP, "").replace(ENTITY, decoded);

// Each word once, strongest first, with its occurrences, strongest first.
export function distinctWords(words) {
  const byName = new Map();
  for (const place of words.map((word) => ({ ...word, name: readable(word.word) }))) {
    if (!byName.has(place.name)) byName.set(place.name, { name: place.name, total: 0, places: [] });
    const word = byName.get(place.name);
    word.total += place.contribution;
    word.places.push({ ...place, word });
  }
  return [...byName.values()].sort((a, b) => Math.abs(b.total) - Math.abs(a.total));
}
