// Joins the buttons, the camera and the stage to livemaze, which does all the reading and drawing.

import { Camera } from "./camera.js";
import { photoToJpeg } from "./jpeg.js";
import { Link } from "./link.js";
import { Stage } from "./stage.js";

const NOTICE_MS = 3000;
const DOWNLOAD_PATIENCE_MS = 60_000; // the browser may ask the user first
const TROUBLE_COLOUR = "#ffb010";

const element = (id) => document.getElementById(id);
const link = new Link(onLinkChange);
const camera = new Camera(element("camera"), advance);
const stage = new Stage(element("camera"), element("picture"), element("ripple"), tap);

let still = null; // {kind, jpeg, isAnswered}: a frozen frame or a photo, in place of the camera
let shown = null; // {kind, jpeg, answer}: the last picture that was answered, as it was sent
let actions = []; // {fields, picture}: what the next requests are to ask for
let guidance = "route"; // or "hint"
let isChecking = false; // a still picture's drawn line, in place of the guidance
let notice = null;
let noticeTimer = null;
let isAsking = false;

/** Send the newest picture, unless one is under way: a slow network lowers the rate, and adds no lag. */
async function advance() {
  render();
  const isDue = actions.length || (still ? !still.isAnswered : camera.hasNewFrame);
  if (isAsking || !isDue || link.trouble || (camera.trouble && !still)) return;
  isAsking = true;
  try {
    await exchange(still, actions.shift() ?? {});
  } finally {
    isAsking = false;
  }
  advance();
}

async function exchange(source, action) {
  const { kind, jpeg } = source ?? action.picture ?? { kind: "frame", jpeg: await grab() };
  const answer = await link.ask({ kind, show: showing(), ...action.fields }, jpeg);
  if (!answer || source !== still) return;
  if (still) still.isAnswered = true;
  if (answer.refused) answer.status = answer.refused;
  if (answer.notice) tell(answer.notice);
  shown = { kind, jpeg, answer };
  stage.show(answer.jpeg ?? still?.jpeg ?? null);
}

function showing() {
  return isChecking ? "check" : guidance;
}

function grab() {
  return camera.grab(link.longestSidePx?.frame);
}

function onLinkChange() {
  if (still) Object.assign(still, { kind: "photo", isAnswered: false }); // its live solver is gone
  else if (link.trouble) lookAt(null); // a stale route must not pass for a live one
  advance();
}

function lookAt(source) {
  [still, shown, actions] = [source, null, []];
  isChecking &&= !!source;
  stage.show(source?.kind === "frame" ? stage.jpeg : (source?.jpeg ?? null));
}

function act(fields, picture) {
  actions.push({ fields, picture });
  advance();
}

/** The frame goes with the tap, since the paper may have moved by the next one. */
function tap(shares) {
  if (still || shown) act({ tap: shares }, shown);
}

/** A frame with mazes stays with the live solver, which has seen more. Any other is read as a photo. */
async function freeze() {
  lookAt(shown?.answer.jpeg ? { kind: "frame", jpeg: shown.jpeg } : { kind: "photo", jpeg: await grab() });
}

function guide(wanted) {
  const fields = { next_hint: wanted === "hint" && showing() === "hint" };
  [guidance, isChecking] = [wanted, false];
  act(fields);
}

async function check() {
  if (!still) await freeze();
  [still.kind, isChecking] = ["photo", true];
  act({});
}

async function choosePhoto() {
  const [file] = element("file").files;
  if (!file) return;
  try {
    lookAt({ kind: "photo", jpeg: await photoToJpeg(file, link.longestSidePx.photo) });
  } catch {
    tell(`This browser cannot open ${file.name} as a picture.`);
  }
  element("file").value = ""; // so that the same file can be chosen again
  advance();
}

async function save() {
  const href = URL.createObjectURL(stage.jpeg ?? (await grab()));
  Object.assign(document.createElement("a"), { href, download: "livemaze.jpg" }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE_MS);
}

function tell(text) {
  notice = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => {
    notice = null;
    render();
  }, NOTICE_MS);
}

function render() {
  const trouble = notice ?? link.trouble ?? (still ? null : camera.trouble);
  setText("status", trouble ?? shown?.answer.status ?? (still ? "Reading…" : "Point the camera at a maze."));
  element("status").style.setProperty("--colour", (!trouble && shown?.answer.colour) || TROUBLE_COLOUR);
  setText("freeze", still ? "Camera" : "Freeze");
  for (const id of ["hint", "route", "check"]) element(id).setAttribute("aria-pressed", id === showing());
  element("forget").hidden = !shown?.answer.has_tapped_ends;
  element("photo").disabled = !link.longestSidePx;
  for (const id of ["check", "freeze", "save"]) element(id).disabled = !still && !!camera.trouble;
}

/** Only on a change, or a screen reader would repeat it for every frame. */
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function wake() {
  if (document.hidden) return link.pause();
  link.open();
  camera.open();
}

element("freeze").onclick = async () => {
  await (still ? lookAt(null) : freeze());
  advance();
};
element("hint").onclick = () => guide("hint");
element("route").onclick = () => guide("route");
element("check").onclick = check;
element("forget").onclick = () => act({ forget_ends: true });
element("save").onclick = save;
element("photo").onclick = () => element("file").click();
element("file").onchange = choosePhoto;
document.addEventListener("visibilitychange", wake);
wake();
