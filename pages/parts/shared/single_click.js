// The second half of a double click does nothing. By then another photo's button may lie under the pointer.

const REPEATABLE = '[data-testid="stNumberInput"], [data-testid="stPagination"], .gallery';

export default function () {
  if (window.doubleClicksAreSingle) return;
  window.doubleClicksAreSingle = true;
  const ignoreRepeat = (event) => {
    if (event.detail > 1 && event.target.closest?.("button") && !event.target.closest(REPEATABLE)) {
      event.stopImmediatePropagation();
    }
  };
  window.addEventListener("click", ignoreRepeat, true);
}
