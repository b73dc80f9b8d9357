// The socket to livemaze, which reconnects by itself. messages.py describes what crosses it.

const RETRY_MS = 1000;
const GREETING_PATIENCE_MS = 10_000;
const ANSWER_PATIENCE_MS = { frame: 15_000, photo: 90_000 }; // a dropped network closes nothing
const NEWLINE = 10;
const LOST = "Cannot reach livemaze; trying again. If it was restarted, scan its new code.";
const PAUSED = "Paused while the page was out of sight. Reconnecting…";

export class Link {
  longestSidePx = null; // by kind of picture; null until livemaze has greeted this page
  trouble = "Connecting…"; // null while connected
  #socket = null;
  #timer = null;
  #deliver = null;
  #farewell = null;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener("offline", () => this.#drop(LOST));
  }

  open() {
    if (this.#socket) return;
    const socket = new WebSocket(new URL("socket", location.href).href.replace("https:", "wss:"));
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.#receive(unpack(data));
    socket.onclose = ({ reason }) => {
      this.#farewell = reason || this.#farewell; // it still explains the failures that follow
      this.#drop(this.#farewell ?? LOST);
    };
    this.#socket = socket;
    this.#after(GREETING_PATIENCE_MS, () => this.#drop(LOST));
  }

  /** Give up this phone's place until `open` is called. */
  pause() {
    this.#drop(PAUSED);
    clearTimeout(this.#timer);
  }

  /** The answer, or null if the connection is lost first. Only one request may be under way. */
  ask(request, jpeg) {
    if (this.trouble) return Promise.resolve(null);
    this.#socket.send(new Blob([JSON.stringify(request), "\n", jpeg]));
    this.#after(ANSWER_PATIENCE_MS[request.kind], () => this.#drop(LOST));
    return new Promise((resolve) => (this.#deliver = resolve));
  }

  #receive(message) {
    clearTimeout(this.#timer);
    if (!this.trouble) return this.#deliver(message);
    this.longestSidePx = message.longest_side_px;
    this.trouble = this.#farewell = null;
    this.#onChange();
  }

  #drop(trouble) {
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.trouble = trouble;
    this.#deliver?.(null);
    this.#after(RETRY_MS, () => document.hidden || this.open());
    this.#onChange();
  }

  #after(delayMs, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, delayMs);
  }
}

function unpack(buffer) {
  const bytes = new Uint8Array(buffer);
  const end = bytes.indexOf(NEWLINE);
  const rest = bytes.subarray(end + 1);
  const jpeg = rest.length ? new Blob([rest], { type: "image/jpeg" }) : null;
  return { ...JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), jpeg };
}
