// A gallery in which a click ticks a photo. It reports the positions of those that are ticked.

export default function ({ data, parentElement, setStateValue }) {
  if (parentElement.querySelector(".gallery")) return; // other photos come under another key
  const make = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const gallery = make(parentElement, "div", { className: "gallery" });
  gallery.style.setProperty("--tile", `${data.width}px`);
  const boxes = data.tiles.map(([url, caption, title]) => {
    const label = make(make(gallery, "figure", { title }), "label");
    const box = make(label, "input", { type: "checkbox", onchange: report });
    make(label, "img", { src: url, alt: url ? "" : "This photo has moved" });
    make(label, "figcaption", { textContent: caption });
    return box;
  });
  function report() {
    setStateValue("ticked", boxes.flatMap((box, position) => (box.checked ? [position] : [])));
  }
}
