// While this tab has no connection, ask the gate why, and cover the page with its answer.

const notice = document.getElementById("door-notice");
const isConnected = () => document.querySelector('[data-test-connection-state="CONNECTED"]');

async function reason() {
  try {
    const reply = await fetch(notice.dataset.door, { cache: "no-store", signal: AbortSignal.timeout?.(10_000) });
    return await reply.text();
  } catch {
    return "The presenter's computer does not answer. Check that you are on its Wi-Fi, or ask if the room is closed.";
  }
}

// A phone that comes back from its camera is cut off for a moment, so a reason counts once it has been given twice.
for (let before = ""; ; await new Promise((resume) => setTimeout(resume, 700))) {
  const now = isConnected() ? "" : await reason();
  if (!now || now === before) {
    if (notice.textContent !== now) notice.textContent = now;
    notice.hidden = !now;
  }
  before = now;
}
