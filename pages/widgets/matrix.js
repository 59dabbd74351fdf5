// A confusion matrix whose cells can be chosen. The table arrives as HTML, with all names escaped.

export default function ({ data, parentElement, setTriggerValue }) {
  const frame = parentElement.querySelector(".frame");
  if (frame.drawn !== data.table) frame.innerHTML = frame.drawn = data.table;
  frame.querySelector("[aria-pressed]")?.removeAttribute("aria-pressed");
  frame.querySelector(`[data-cell="${data.chosen}"]`)?.setAttribute("aria-pressed", "true");
  frame.onclick = ({ target }) => target.dataset.cell && setTriggerValue("cell", target.dataset.cell);
}
