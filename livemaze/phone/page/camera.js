// The rear camera, playing in a video element at its own rate.

import { choices, choose } from "./choices.js";
import { toJpeg } from "./jpeg.js";

const WANTED = { width: 1280, height: 720, frameRate: 30, resizeMode: "none" };
const MAIN_LENS = /^camera2? 0\b/; // on Android, where "environment" may be a lens that cannot focus
const QUALITY = 0.8;
const QUIET_MS = 700;
const RETRY_MS = 3000; // also the time that a camera has to wake
const TROUBLES = {
  NotAllowedError: "The camera is not allowed. Allow it and reload, or use a photo.",
  NotFoundError: "There is no camera. Use a photo.",
  TypeError: "There is no live camera here. Open the link in a recent Chrome or Safari, or use a photo.",
};
const STOPPED = "The camera is busy or has stopped; trying again. A photo works too.";

export class Camera {
  trouble = "Allow the camera, or use a photo."; // null while frames are coming
  hasNewFrame = false;
  lenses = [];
  #video;
  #onChange;
  #frameAt = 0;
  #watch = null;
  #timer = null;
  #isOpening = false;

  constructor(video, onChange) {
    this.#video = video;
    this.#onChange = onChange;
  }

  /** Start, unless frames are coming. A camera that another app has muted comes back only this way. */
  async open() {
    if (!this.trouble || this.#isOpening || document.hidden) return;
    this.#isOpening = true;
    try {
      this.#watch ??= this.#video.requestVideoFrameCallback(() => this.#onFrame());
      await this.#start(await this.#wantedLens());
      const lens = await this.#wantedLens(); // lenses have no names until the camera has been allowed
      if (lens && lens.label !== this.#track.label) await this.#start(lens);
      this.#expectFrame();
    } catch (error) {
      this.#fail(TROUBLES[error.name]);
    } finally {
      this.#isOpening = false;
    }
  }

  nextLens() {
    const now = this.lenses.findIndex((lens) => lens.label === (choices.lens ?? this.#track?.label));
    choose({ lens: this.lenses[(now + 1) % this.lenses.length].label });
    this.#track?.stop();
    this.trouble = `Opening ${choices.lens}…`;
    this.#onChange();
    this.open();
  }

  /** The newest frame, and when it came. */
  async grab(longestSidePx = Infinity) {
    const { videoWidth, videoHeight } = this.#video;
    this.hasNewFrame = false;
    const jpeg = toJpeg(this.#video, videoWidth, videoHeight, longestSidePx, QUALITY);
    return { kind: "frame", at: this.#frameAt, jpeg: await jpeg };
  }

  get #track() {
    return this.#video.srcObject?.getVideoTracks()[0];
  }

  async #wantedLens() {
    const devices = await navigator.mediaDevices.enumerateDevices();
    this.lenses = devices.filter(({ kind, label }) => kind === "videoinput" && label);
    const main = this.lenses.find(({ label }) => MAIN_LENS.test(label));
    return this.lenses.find(({ label }) => label === choices.lens) ?? main;
  }

  async #start(lens) {
    this.#track?.stop(); // a phone opens one lens at a time
    const which = lens ? { deviceId: { exact: lens.deviceId } } : { facingMode: "environment" };
    this.#video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
  }

  #onFrame() {
    this.#video.requestVideoFrameCallback(() => this.#onFrame());
    if (this.#track.muted || this.#track.readyState === "ended") return; // such frames are black or old
    [this.trouble, this.hasNewFrame, this.#frameAt] = [null, true, performance.now()];
    this.#expectFrame();
    this.#onChange();
  }

  #expectFrame() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fail(), this.trouble ? RETRY_MS : QUIET_MS);
  }

  #fail(lastingTrouble) {
    this.trouble = lastingTrouble ?? STOPPED;
    clearTimeout(this.#timer);
    if (!lastingTrouble) this.#timer = setTimeout(() => this.open(), RETRY_MS);
    this.#onChange();
  }
}
