// A page of a gallery in which a click ticks a photo. It reports the positions of all that are ticked, on any page.

export default function ({ data, parentElement, setStateValue }) {
  const shown = parentElement.querySelector(".gallery");
  const page = JSON.stringify([data.first, data.tiles.map(([url, caption]) => [url.length, caption])]);
  if (shown?.dataset.page === page) return; // other photos come under another key
  shown?.remove();
  const ticked = (parentElement.ticked ??= new Set(data.ticked));
  const make = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const gallery = make(parentElement, "div", { className: "gallery" });
  gallery.dataset.page = page;
  gallery.style.setProperty("--tile", `${data.width}px`);
  data.tiles.forEach(([url, caption, title], index) => {
    const position = data.first + index;
    const label = make(make(gallery, "figure", { title }), "label");
    const box = make(label, "input", { type: "checkbox", checked: ticked.has(position) });
    box.onchange = () => {
      ticked[box.checked ? "add" : "delete"](position);
      setStateValue("ticked", [...ticked]);
    };
    make(label, "img", { src: url, alt: url ? "" : "This photo has moved" });
    make(label, "figcaption", { textContent: caption });
  });
}
