// A phone's cameras and screen lock, for tests to work. It films `handset.film`'s pictures, over and over.

const FRAME_MS = 66;
const STAMP_BITS = 16; // each frame has its number in a corner, as black and white squares
const STAMP_PX = 8;

const canvas = document.createElement("canvas");
let pictures = [];
let frame = 0;

window.handset = {
  lenses: JSON.parse(sessionStorage.lenses ?? '["Back Camera"]'),
  opened: [], // the tracks, in order
  isStalled: false,

  async film(urls) {
    sessionStorage.film = JSON.stringify(urls); // the paper is still there after a reload
    const images = urls.map((src) => Object.assign(new Image(), { src }));
    await Promise.all(images.map((image) => image.decode()));
    pictures = images;
    const [{ width, height }] = images;
    if (canvas.width !== width) Object.assign(canvas, { width, height });
  },

  setHidden(value) {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  },

  /** As after a call on an iPhone: the track stays muted for good. */
  mute() {
    Object.defineProperty(this.opened.at(-1), "muted", { value: true }).dispatchEvent(new Event("mute"));
  },

  stampOf(source) {
    const strip = new OffscreenCanvas(STAMP_BITS * STAMP_PX, STAMP_PX).getContext("2d");
    strip.drawImage(source, 0, 0);
    const row = strip.getImageData(0, STAMP_PX / 2, STAMP_BITS * STAMP_PX, 1).data;
    let stamp = 0;
    for (let bit = 0; bit < STAMP_BITS; bit++) stamp |= (row[4 * STAMP_PX * (bit + 0.5)] > 127) << bit;
    return stamp;
  },
};
const ready = handset.film(JSON.parse(sessionStorage.film));

setInterval(() => {
  if (handset.isStalled || !pictures.length) return;
  const context = canvas.getContext("2d");
  context.drawImage(pictures[++frame % pictures.length], 0, 0);
  for (let bit = 0; bit < STAMP_BITS; bit++) {
    context.fillStyle = (frame >> bit) & 1 ? "white" : "black";
    context.fillRect(bit * STAMP_PX, 0, STAMP_PX, STAMP_PX);
  }
}, FRAME_MS);

MediaDevices.prototype.enumerateDevices = async () =>
  handset.lenses.map((name) => ({ kind: "videoinput", label: handset.opened.length ? name : "", deviceId: name }));

MediaDevices.prototype.getUserMedia = async ({ video }) => {
  await ready;
  const stream = canvas.captureStream();
  const value = video.deviceId?.exact ?? handset.lenses[0];
  handset.opened.push(Object.defineProperty(stream.getVideoTracks()[0], "label", { value }));
  return stream;
};
