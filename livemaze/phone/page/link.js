// The socket to livemaze, which reconnects by itself. messages.py describes what crosses it.

const RETRY_MS = 1000;
const QUIET_MS = 800; // livemaze sends five signs of life a second
const GIVE_UP_MS = 20_000; // a dropped network closes nothing
const NEWLINE = 10;
const LOST = "Cannot reach livemaze; trying again. If it was restarted, scan its new code.";
const QUIET = "livemaze is not answering. Is its computer awake, and the network good?";
const PAUSED = "Paused while the page was out of sight. Reconnecting…";

export class Link {
  greeting = null; // the last from livemaze
  isOpen = false;
  trouble = "Connecting…"; // null while livemaze is heard from
  #socket = null;
  #timer = null;
  #deliver = null;
  #farewell = null;
  #onChange;
  #onLoss;

  constructor(onChange, onLoss) {
    this.#onChange = onChange;
    this.#onLoss = onLoss;
    addEventListener("offline", () => this.#drop(LOST));
  }

  open() {
    if (this.#socket) return;
    const socket = new WebSocket(new URL("socket", location.href).href.replace("https:", "wss:"));
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ reason }) => {
      this.#farewell = reason || this.#farewell; // it still explains the failures that follow
      this.#drop(this.#farewell ?? LOST);
    };
    this.#socket = socket;
    this.#listen();
  }

  /** Give up this phone's place until `open` is called. */
  pause() {
    this.#drop(PAUSED);
    clearTimeout(this.#timer);
  }

  /** The answer, or null if the connection is lost first. Only one request may be under way. */
  ask(request, jpeg) {
    if (!this.isOpen) return Promise.resolve(null);
    this.#socket.send(new Blob([JSON.stringify(request), "\n", jpeg]));
    return new Promise((resolve) => (this.#deliver = resolve));
  }

  #receive(data) {
    if (data.byteLength && this.isOpen) this.#deliver(unpack(data));
    else if (data.byteLength) [this.greeting, this.isOpen] = [unpack(data), true];
    if (!this.isOpen) return;
    this.trouble = this.#farewell = null;
    this.#listen();
    this.#onChange();
  }

  #listen() {
    this.#after(QUIET_MS, () => {
      this.trouble = this.#farewell ?? (this.trouble === LOST ? LOST : QUIET);
      this.#after(GIVE_UP_MS, () => this.#drop(LOST));
      this.#onChange();
    });
  }

  #drop(trouble) {
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    [this.#socket, this.isOpen, this.trouble] = [null, false, trouble];
    this.#deliver?.(null);
    this.#after(RETRY_MS, () => document.hidden || this.open());
    this.#onLoss();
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
