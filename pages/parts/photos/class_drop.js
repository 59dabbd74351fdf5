// Sends each drop as one request, which goes on whatever the page does next. arrivals.py describes its body.

const make = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

export default function ({ data, parentElement, setTriggerValue }) {
  const zone = parentElement.querySelector(".class-drop") ?? build(parentElement);
  zone.querySelector("b").textContent = data.label;
  zone.take = async (finding) => {
    const moved = () => zone.isConnected && setTriggerValue("moved", Date.now());
    send(await finding, data, moved);
  };
}

function build(parent) {
  const zone = make(parent, "label", { className: "class-drop" });
  make(zone, "span", { textContent: "Drop photos of " });
  make(zone, "b");
  make(zone, "span", { textContent: " here" });
  make(zone, "small", { textContent: "or click to choose them" });
  const input = make(zone, "input", { type: "file", multiple: true });
  input.onchange = () => {
    zone.take([...input.files].map((file) => [file.name, file]));
    input.value = "";
  };
  zone.ondragover = zone.ondragleave = zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type !== "drop") return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const dropped = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
    zone.take(Promise.all(dropped.map(filesIn)).then((lists) => lists.flat()));
  };
  return zone;
}

async function filesIn(entry) {
  if (entry instanceof File) return [[entry.name, entry]];
  if (entry.isFile) {
    const unreadable = new File([], entry.name);
    return [[entry.fullPath.slice(1), await new Promise((done) => entry.file(done, () => done(unreadable)))]];
  }
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await new Promise((done) => reader.readEntries(done, () => done([])))).length; ) {
    found.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
  return found;
}

function send(files, { label, address, announce }, moved) {
  if (!files.length) return;
  const notices = document.querySelector(".drop-notices") ?? make(document.body, "div", { className: "drop-notices" });
  const notice = make(notices, "div", { role: "status" });
  const what = `${files.length === 1 ? "1 file" : `${files.length.toLocaleString()} files`} to ${label}`;
  const text = make(notice, "span", { textContent: `Adding ${what}…` });
  const bar = make(notice, "progress");
  const holdOn = (event) => event.preventDefault();
  const request = new XMLHttpRequest();
  if (announce) request.upload.addEventListener("progress", moved, { once: true });
  request.upload.onprogress = (event) => (bar.value = (0.9 * event.loaded) / event.total);
  request.onloadend = () => {
    window.removeEventListener("beforeunload", holdOn);
    moved();
    if (request.status === 200 && !request.responseText) return notice.remove();
    text.textContent = request.status === 200 ? request.responseText : `Adding ${what} failed. Drop them again.`;
    bar.remove();
    make(notice, "button", { textContent: "OK", onclick: () => notice.remove() });
  };
  window.addEventListener("beforeunload", holdOn);
  request.open("POST", address);
  request.send(new Blob([JSON.stringify(files.map(([name, file]) => [name, file.size])), "\n", ...files.map(([, file]) => file)]));
}
