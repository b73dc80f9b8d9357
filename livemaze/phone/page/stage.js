// The picture, which covers the live camera whenever there is one to show.

const RIPPLE_MS = 500;

export class Stage {
  picture = null; // {jpeg, bitmap}; null while the camera shows through
  #canvas;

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

  /** At once, so that the picture never lags behind the buttons and the words. */
  show(picture) {
    if (picture === this.picture) return;
    this.picture = picture;
    this.#canvas.hidden = !picture;
    if (!picture) return;
    Object.assign(this.#canvas, { width: picture.bitmap.width, height: picture.bitmap.height });
    this.#canvas.getContext("2d").drawImage(picture.bitmap, 0, 0);
  }
}

export async function pictureOf(jpeg) {
  return jpeg && { jpeg, bitmap: await createImageBitmap(jpeg) };
}

/** Undoes the style sheet's `object-fit: contain`. */
function sharesAt(element, size, point) {
  const box = [element.clientWidth, element.clientHeight];
  const scale = Math.min(box[0] / size[0], box[1] / size[1]);
  return point.map((at, axis) => 0.5 + (at - box[axis] / 2) / (size[axis] * scale));
}
