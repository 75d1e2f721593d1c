// An explanation's words as a reader sees them. In a web page, a word may hold tags and entities.

const ENTITY = /&(?:amp;)?(#x[\da-f]{1,6};?|#\d{1,7};?|\w{2,32};)/gi;
const OPENING_ENTITY = new RegExp(`^${ENTITY.source}`, "i");
const LONGEST_ENTITY = 40;
const MARKUP = /<(script|style)\b.*?<\/\1>|<!--.*?-->|<[^<>]*>/gis;

// The parser gets one entity's name, which can hold no markup.
const decoded = (_, name) => new DOMParser().parseFromString(`<p>&${name}`, "text/html").body.textContent;

// `characters` are code points, as the service counts them; a JavaScript string counts otherwise.
function occurrence(word, characters) {
  const rest = characters[word.end - 1] === "&" ? characters.slice(word.end - 1, word.end + LONGEST_ENTITY) : [];
  const end = word.end - 1 + (rest.join("").match(OPENING_ENTITY)?.[0].length ?? 1);
  const written = characters.slice(word.start, end).join("");
  return { ...word, end, written, name: written.replace(MARKUP, "").replace(ENTITY, decoded) };
}

// Each word once, strongest first, with its occurrences, strongest first.
export function distinctWords(words, characters) {
  const byName = new Map();
  for (const place of words.map((word) => occurrence(word, characters))) {
    if (!byName.has(place.name)) byName.set(place.name, { name: place.name, total: 0, places: [] });
    const word = byName.get(place.name);
    word.total += place.contribution;
    word.places.push({ ...place, word });
  }
  return [...byName.values()].sort((a, b) => Math.abs(b.total) - Math.abs(a.total));
}
