// Shows HTML from Python, replays its frames, and reports edits. It works nothing out by itself.

const SEND_EVERY = 80; // ms, while something is being dragged
const PLAYER = `<button class="play" type="button">Play</button>
  <button class="back" type="button" aria-label="Step back">‹</button>
  <button class="on" type="button" aria-label="Step on">›</button>
  <input type="range" min="0" aria-label="Step"><output></output>`;
const boards = new WeakMap();

// Change only what differs, so that the focus, a drag and a sliding window all survive an answer from Python.
function morph(old, fresh, keepEdits) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, index) => {
    const there = old.childNodes[index];
    if (!there) return old.append(node);
    if (there.nodeName !== node.nodeName) return there.replaceWith(node);
    if (node.nodeType !== Node.ELEMENT_NODE) return void (there.nodeValue = node.nodeValue);
    if (keepEdits && node.dataset.edit && node.dataset.edit === there.dataset.edit) return;
    for (const { name } of [...there.attributes]) if (!node.hasAttribute(name)) there.removeAttribute(name);
    for (const { name, value } of node.attributes) if (there.getAttribute(name) !== value) there.setAttribute(name, value);
    if (node.nodeName === "INPUT" && there.valueAsNumber !== node.valueAsNumber) there.value = node.value;
    morph(there, node, keepEdits);
  });
}

function show(board, index) {
  const { stage, player, frames } = board;
  if (!frames.length) return;
  board.index = Math.max(0, Math.min(index, frames.length - 1));
  const { label, slots, marks } = frames[board.index];
  for (const slot of stage.querySelectorAll("[data-slot]")) slot.innerHTML = slots[slot.dataset.slot] ?? "";
  for (const mark of stage.querySelectorAll("[data-mark]")) mark.style.cssText = marks[mark.dataset.mark] ?? "";
  for (const part of stage.querySelectorAll("[data-frame]")) {
    part.classList.toggle("later", Number(part.dataset.frame) > board.index);
    part.classList.toggle("now", Number(part.dataset.frame) === board.index);
  }
  player.querySelector("input").value = board.index;
  player.querySelector("output").textContent = label;
}

function play(board, playing) {
  clearInterval(board.timer);
  board.playing = playing;
  board.stage.classList.toggle("playing", playing);
  board.player.querySelector(".play").textContent = playing ? "Pause" : "Play";
  if (!playing) return;
  const atEnd = () => board.index >= board.frames.length - 1;
  if (atEnd()) show(board, 0);
  const pause = Math.min(1200, (1000 * board.seconds) / board.frames.length);
  board.timer = setInterval(() => (atEnd() ? play(board, false) : show(board, board.index + 1)), pause);
}

function send(board, name, values) {
  board.stamp = `${Date.now()}-${Math.random()}`;
  board.unsent = { ...board.unsent, [name]: values };
  board.sending ??= setTimeout(() => {
    board.report("edit", { values: board.unsent, stamp: board.stamp });
    board.unsent = board.sending = undefined;
  }, SEND_EVERY);
}

function sendEdits(board, name) {
  const parts = [...board.stage.querySelectorAll(`[data-edit="${name}"]`)];
  const values = parts.map((part) => (part.nodeName === "INPUT" ? part.valueAsNumber : part.ariaPressed === "true" ? 1 : -1));
  if (values.every(Number.isFinite)) send(board, name, values);
}

function paint(board, cell, ink) {
  if (!cell || cell.ariaPressed === String(ink)) return;
  cell.ariaPressed = String(ink);
  sendEdits(board, cell.dataset.edit);
}

function listen(board, root) {
  const { stage, player } = board;
  const go = (index) => (play(board, false), show(board, index));
  player.querySelector(".play").onclick = () => play(board, !board.playing);
  player.querySelector(".back").onclick = () => go(board.index - 1);
  player.querySelector(".on").onclick = () => go(board.index + 1);
  player.querySelector("input").oninput = (event) => go(event.target.valueAsNumber);

  const under = (event, selector) => root.elementFromPoint(event.clientX, event.clientY)?.closest(selector);
  stage.oninput = (event) => sendEdits(board, event.target.dataset.edit);
  stage.onpointerdown = (event) => {
    const cell = under(event, "button[data-edit]");
    board.ink = cell ? cell.ariaPressed !== "true" : undefined;
    paint(board, cell, board.ink);
  };
  stage.onpointermove = (event) => {
    if (event.buttons && board.ink !== undefined) paint(board, under(event, "button[data-edit]"), board.ink);
    const frame = Number(under(event, "[data-frame]")?.dataset.frame);
    if (!board.playing && frame >= 0 && frame !== board.index) show(board, frame);
  };
  stage.onclick = (event) => {
    const [cell, part, picture] = ["button[data-edit]", "[data-frame]", "[data-spot]"].map((s) => event.target.closest(s));
    if (cell && event.detail === 0) paint(board, cell, cell.ariaPressed !== "true"); // by keyboard
    if (part) go(Number(part.dataset.frame));
    if (!picture) return;
    const box = picture.getBoundingClientRect();
    send(board, picture.dataset.spot, [(event.clientY - box.top) / box.height, (event.clientX - box.left) / box.width]);
  };
}

export default function ({ data, parentElement, setStateValue }) {
  if (!boards.has(parentElement)) {
    const part = (className, innerHTML) => parentElement.appendChild(Object.assign(document.createElement("div"), { className, innerHTML }));
    boards.set(parentElement, { stage: part("stage", ""), player: part("player", PLAYER), frames: [] });
    listen(boards.get(parentElement), parentElement);
  }
  const board = boards.get(parentElement);
  const index = data.frames.length === board.frames.length ? board.index : data.start;
  Object.assign(board, { frames: data.frames, seconds: data.seconds, report: setStateValue });
  const fresh = Object.assign(document.createElement("template"), { innerHTML: data.html });
  morph(board.stage, fresh.content, Boolean(board.stamp) && board.stamp !== data.seen);
  if (board.stamp === data.seen) board.stamp = undefined;
  board.player.hidden = data.frames.length < 2;
  board.player.querySelector("input").max = data.frames.length - 1;
  show(board, index);
  return () => {
    if (parentElement.isConnected) return; // see component.py
    play(board, false);
  };
}
