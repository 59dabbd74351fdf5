// The camera. "record" sends the frames taken while a button is held. "live" sends a frame whenever the last is answered.

const SIDE = 448;
const RECORD_EVERY = 200; // milliseconds
const MOST_FRAMES = 150;
const cameras = new WeakMap();

function frame(video) {
  const scale = SIDE / Math.max(video.videoWidth, video.videoHeight);
  const size = { width: video.videoWidth * scale, height: video.videoHeight * scale };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.85).split(",")[1];
}

function recordButton(camera, button) {
  let frames = null;
  let timer;
  const take = () => {
    frames.push(frame(camera.video));
    button.textContent = `Recording… ${frames.length}`;
    if (frames.length >= MOST_FRAMES) end();
  };
  const begin = () => {
    if (frames || !camera.video.videoWidth) return;
    frames = [];
    timer = setInterval(take, RECORD_EVERY);
    take();
  };
  const end = () => {
    clearInterval(timer);
    if (frames) camera.send.setTriggerValue("frames", frames);
    frames = null;
    button.textContent = "Hold to record";
  };
  const onkeydown = (event) => event.key === " " && begin();
  Object.assign(button, { onpointerdown: begin, onpointerup: end, onpointerleave: end, onkeydown, onkeyup: end, onblur: end });
  end();
}

function sendNext(camera) {
  clearTimeout(camera.timer);
  if (camera.closed) return;
  if (camera.video.videoWidth && !document.hidden) {
    camera.sent = Date.now();
    camera.send.setStateValue("frame", { number: camera.sent, jpeg: frame(camera.video) });
  }
  camera.timer = setTimeout(() => sendNext(camera), camera.sent ? 3000 : 100); // in case no answer comes
}

function open(parent, mode) {
  const make = (tag, properties) => box.appendChild(Object.assign(document.createElement(tag), properties));
  const box = parent.appendChild(Object.assign(document.createElement("div"), { className: "camera" }));
  const camera = { video: make("video", { autoplay: true, muted: true, playsInline: true }) };
  if (mode === "record") recordButton(camera, make("button"));
  camera.stream = Promise.resolve().then(() => navigator.mediaDevices.getUserMedia({ video: true }));
  camera.stream.then(
    (stream) => {
      camera.video.srcObject = stream;
      if (mode === "live") sendNext(camera);
    },
    () => (box.textContent = "The camera could not be opened. Allow it in the browser's address bar, then try again."),
  );
  return camera;
}

export default function (component) {
  const { data, parentElement } = component;
  if (!cameras.has(parentElement)) cameras.set(parentElement, open(parentElement, data.mode));
  const camera = cameras.get(parentElement);
  camera.send = component;
  if (camera.sent && data.answered === camera.sent) sendNext(camera);
  return () => {
    if (parentElement.isConnected) return; // see component.py
    camera.closed = true;
    camera.stream.then((stream) => stream.getTracks().forEach((track) => track.stop()), () => {});
  };
}
