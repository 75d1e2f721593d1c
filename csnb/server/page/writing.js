// Users' text and the model's words reach the page only as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Rounding must not claim certainty.
export const percent = (share) =>
  share > 0.999 ? ">99.9%" : share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
export const signed = (number) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(2)}`;

function levels(label) {
  const parts = String(label).split("##");
  return parts.every(Boolean) ? parts : [String(label)]; // such as C##
}

export const labelName = (label) => levels(label).join(" › ");
// The label's ancestors from the top down, and then the label.
export const lineage = (label) => levels(label).map((_, depth, parts) => parts.slice(0, depth + 1).join("##"));
