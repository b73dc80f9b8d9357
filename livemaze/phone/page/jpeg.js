// Pictures as the JPEGs that livemaze takes. Only pixels are sent, so never where a photo was taken.

const PHOTO_QUALITY = 0.92;

const canvas = document.createElement("canvas");

export function toJpeg(source, width, height, longestSidePx, quality) {
  const scale = Math.min(1, longestSidePx / Math.max(width, height));
  canvas.width = Math.max(1, Math.round(width * scale));
  canvas.height = Math.max(1, Math.round(height * scale));
  const context = canvas.getContext("2d");
  context.fillStyle = "white"; // or black lines on a clear ground would come out all black
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = scale < 1 ? "high" : "low"; // shrinking must keep thin walls
  context.drawImage(source, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
}

/** Any picture that the browser can open, upright. If it cannot, rejects with what to tell the user. */
export async function photoToJpeg(file, longestSidePx) {
  const photo = await createImageBitmap(file).catch(() => {
    const isHeic = /[./]hei[cf]\b/i.test(`${file.name} ${file.type}`);
    const why = isHeic ? ", which is HEIC. Use Take photo, or save it as JPEG." : " as a picture.";
    throw new Error(`This browser cannot open ${file.name}${why}`);
  });
  const jpeg = toJpeg(photo, photo.width, photo.height, longestSidePx, PHOTO_QUALITY);
  photo.close();
  return jpeg;
}
