// A guest's upload buttons. Photos go by plain requests, one at a time, which unlike Streamlit's uploads do not need
// the page's connection: a phone drops that while its camera is open.

const BUSY = 503;

export default function ({ parentElement, data }) {
  if (!parentElement.querySelector(".photo-picker")) {
    parentElement.insertAdjacentHTML(
      "beforeend",
      `<div class="photo-picker">
       <label><input type="file" accept="image/*" capture="environment">Take a photo</label>
       <label><input type="file" accept="image/*" multiple>Choose photos</label>
       <p role="status"></p></div>`,
    );
  }
  const inputs = parentElement.querySelectorAll("input");
  const status = parentElement.querySelector("p");

  // Returns why it was refused, or nothing.
  async function send(file) {
    if (file.size > data.most) return data.tooLarge;
    try {
      for (;;) {
        const reply = await fetch(`${data.path}?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
        if (reply.status === 403) return "Scan the presenter's code again.";
        if (reply.status !== BUSY) return await reply.text();
        await new Promise((resume) => setTimeout(resume, 1500));
      }
    } catch {
      return "It could not be sent. Check the Wi-Fi and try again.";
    }
  }

  async function sendAll({ target }) {
    const files = [...target.files];
    const refused = new Map();
    for (const input of inputs) input.disabled = true;
    for (const [index, file] of files.entries()) {
      status.textContent = `Sending ${index + 1} of ${files.length}…`;
      const reason = await send(file);
      if (reason) refused.set(reason, [...(refused.get(reason) ?? []), file.name]);
    }
    status.textContent = [...refused].map(([reason, names]) => `Not sent: ${names.join(", ")}. ${reason}`).join("\n");
    for (const input of inputs) Object.assign(input, { disabled: false, value: "" });
  }

  for (const input of inputs) input.onchange = sendAll;
}
