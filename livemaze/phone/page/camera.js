// The rear camera, playing in a video element at its own rate.

import { toJpeg } from "./jpeg.js";

const WANTED = { facingMode: "environment", width: 1280, height: 720, frameRate: 30, resizeMode: "none" };
const QUALITY = 0.8;
const RETRY_MS = 2000;
const TROUBLES = {
  NotAllowedError: "The camera is not allowed. Allow it and reload, or choose a photo.",
  NotFoundError: "There is no camera. Choose a photo.",
};
const BUSY = "The camera is busy or has stopped; trying again. A photo works too.";

export class Camera {
  trouble = "Allow the camera, or choose a photo."; // null while it is running
  hasNewFrame = false;
  #video;
  #onChange;
  #opening = false;

  constructor(video, onChange) {
    this.#video = video;
    this.#onChange = onChange;
    const onFrame = () => {
      video.requestVideoFrameCallback(onFrame);
      this.hasNewFrame = true;
      onChange();
    };
    video.requestVideoFrameCallback(onFrame);
  }

  /** Start, or start again after the phone has taken the camera away. */
  async open() {
    if (this.#opening || document.hidden) return;
    this.#opening = true;
    try {
      if (!this.#video.srcObject?.active) {
        this.#video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
        this.#video.srcObject.getVideoTracks()[0].onended = () => this.#fail();
      }
      await this.#video.play();
      this.trouble = null;
      this.#onChange();
    } catch (error) {
      this.#fail(TROUBLES[error.name]);
    } finally {
      this.#opening = false;
    }
  }

  /** The newest frame. */
  grab(longestSidePx = Infinity) {
    this.hasNewFrame = false;
    return toJpeg(this.#video, this.#video.videoWidth, this.#video.videoHeight, longestSidePx, QUALITY);
  }

  #fail(lastingTrouble) {
    this.trouble = lastingTrouble ?? BUSY;
    if (!lastingTrouble) setTimeout(() => this.open(), RETRY_MS);
    this.#onChange();
  }
}
