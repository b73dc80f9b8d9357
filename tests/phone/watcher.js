// Notes in `sights` what the screen shows: many times a second, and whenever a button lights up.
// `sessionStorage.watched` has the points of the picture at which to look for the route's blue.

const LOOK_MS = 40;

window.sights = [];
addEventListener("DOMContentLoaded", () => {
  const [video, canvas] = [document.querySelector("video"), document.querySelector("#picture")];
  const cameAt = new Map();
  const noteFrame = () => {
    video.requestVideoFrameCallback(noteFrame);
    const stamp = handset.stampOf(video);
    if (!cameAt.has(stamp)) cameAt.set(stamp, performance.now());
  };
  video.requestVideoFrameCallback(noteFrame);

  function look(now) {
    if (canvas.hidden) return;
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isBlue = ([x, y]) => data[4 * (y * width + x) + 2] - data[4 * (y * width + x)] > 100;
    sights.push({
      mode: document.querySelector("[aria-pressed=true]")?.id,
      asked: Number(sessionStorage.asked),
      reach: JSON.parse(sessionStorage.watched).findLastIndex(isBlue) + 1,
      is_live: document.querySelector("#freeze").textContent === "Freeze",
      age_ms: now - (cameAt.get(handset.stampOf(canvas)) ?? now),
    });
  }

  // It goes by when a look was due. Timers keep their order however busy the machine is.
  (function keepLooking() {
    const due = performance.now() + LOOK_MS;
    setTimeout(() => (look(due), keepLooking()), LOOK_MS);
  })();
  let lit = null;
  new MutationObserver(() => {
    if (lit !== (lit = document.querySelector("[aria-pressed=true]"))) look(0);
  }).observe(document.querySelector("nav"), { attributeFilter: ["aria-pressed"], subtree: true });
});
