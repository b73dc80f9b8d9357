// The finished picture, which covers the live camera whenever there is something drawn on it.

const RIPPLE_MS = 500;

export class Stage {
  jpeg = null; // what is shown; null while the camera shows through
  #canvas;
  #turn = 0;

  /** `onTap` gets x and y as shares of the picture's width and height. */
  constructor(video, canvas, ripple, onTap) {
    this.#canvas = canvas;
    const listen = (element, size) =>
      element.addEventListener("click", ({ offsetX, offsetY }) => {
        const shares = sharesAt(element, size(), [offsetX, offsetY]);
        if (!shares.every((share) => share >= 0 && share <= 1)) return;
        Object.assign(ripple.style, { left: `${offsetX}px`, top: `${offsetY}px` });
        ripple.animate({ opacity: [1, 0], scale: [0.4, 1] }, RIPPLE_MS);
        onTap(shares);
      });
    listen(canvas, () => [canvas.width, canvas.height]);
    listen(video, () => [video.videoWidth, video.videoHeight]);
  }

  async show(jpeg) {
    const turn = ++this.#turn;
    const bitmap = jpeg && (await createImageBitmap(jpeg));
    if (turn !== this.#turn) return bitmap?.close();
    this.jpeg = jpeg;
    this.#canvas.hidden = !bitmap;
    if (!bitmap) return;
    Object.assign(this.#canvas, { width: bitmap.width, height: bitmap.height });
    this.#canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
  }
}

/** Undoes the style sheet's `object-fit: contain`. */
function sharesAt(element, size, point) {
  const box = [element.clientWidth, element.clientHeight];
  const scale = Math.min(box[0] / size[0], box[1] / size[1]);
  return point.map((at, axis) => 0.5 + (at - box[axis] / 2) / (size[axis] * scale));
}
