// A confusion matrix whose cells can be chosen. The table arrives as HTML, with all names escaped.

// Unlike scrollIntoView, this leaves the page itself where it is.
function reveal(cell, frame) {
  const [at, view, names] = [cell, frame, frame.querySelector("td")].map((part) => part.getBoundingClientRect());
  if (at.left < names.right || at.right > view.right) frame.scrollLeft += at.left - (names.right + view.right) / 2;
  if (at.top < names.bottom || at.bottom > view.bottom) frame.scrollTop += at.top - (names.bottom + view.bottom) / 2;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".frame");
  if (frame.drawn !== data.table) frame.innerHTML = frame.drawn = data.table;
  frame.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
  const cell = frame.querySelector(`[data-cell="${data.chosen}"]`);
  cell?.setAttribute("aria-pressed", "true");
  if (cell) requestAnimationFrame(() => reveal(cell, frame));
  frame.onclick = ({ target }) => target.dataset.cell && setTriggerValue("cell", target.dataset.cell);
}
