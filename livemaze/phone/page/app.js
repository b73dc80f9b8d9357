// Joins the buttons, the camera and the stage to livemaze, which does all the reading and drawing.
// Events only change the state below. What is on the screen follows from it, in `render`.

import { Camera } from "./camera.js";
import { choices, choose } from "./choices.js";
import { photoToJpeg } from "./jpeg.js";
import { Link } from "./link.js";
import { pictureOf, Stage } from "./stage.js";

const FRESH_MS = 900; // the age at which a live answer goes
const NOTICE_MS = 5000;
const DOWNLOAD_PATIENCE_MS = 60_000; // the browser may ask the user first
const TROUBLE_COLOUR = "#ffb010";
const SLOW = "Answers come too slowly for a live route. Press Freeze, or move nearer to the Wi-Fi.";

const element = (id) => document.getElementById(id);
const link = new Link(advance, onLinkLoss);
const camera = new Camera(element("camera"), advance);
const stage = new Stage(element("camera"), element("picture"), element("ripple"), inTurn(tap));

let still = null; // {kind, jpeg, plain}: a frozen frame or a photo, in place of the camera
let isChecking = false; // a still's drawn line, in place of the chosen mode
let actions = []; // {frame, show, fields}: presses and taps, each kept until it has been answered
let answer = null; // the last, with the `frame` and the `show` that it is for
let notice = null; // {text, trouble}: it gives way when the trouble changes
let [isAsking, isSaveDue, hasSentSheets] = [false, false, false];
let handling = Promise.resolve();

const showing = () => (isChecking ? "check" : (choices.mode ?? link.greeting?.mode));
const trouble = () => link.trouble ?? (still ? null : camera.trouble);
const grab = () => camera.grab(link.greeting?.longest_side_px.frame);

/** The answer, if it is to what the page is asking now. A live one must be fresh too. */
function currentAnswer() {
  if (!answer || answer.show !== showing()) return null;
  return (still ? answer.frame === still : !answer.frame.plain && !answer.isStale) ? answer : null;
}

/** Send the newest picture, unless one is under way: a slow network lowers the rate, and adds no lag. */
async function advance() {
  if (trouble() && !still) answer = null;
  render();
  const isDue = actions.length || (still ? !currentAnswer() : camera.hasNewFrame);
  if (isAsking || !isDue || trouble()) return;
  isAsking = true;
  await exchange(actions[0]).finally(() => (isAsking = false));
  advance();
}

async function exchange(action) {
  const [frame, show] = [action?.frame ?? still ?? (await grab()), action?.show ?? showing()];
  const sheets = hasSentSheets ? null : choices.sheets;
  const reply = await link.ask({ kind: frame.kind, show, sheets, ...action?.fields }, frame.jpeg);
  if (!reply) return;
  hasSentSheets ||= !reply.refused;
  if (reply.sheets) choose({ sheets: reply.sheets });
  if (reply.notice) tell(reply.notice);
  accept({ ...reply, frame, show, drawn: await pictureOf(reply.jpeg) });
  actions = actions.filter((each) => each !== action);
}

/** A route is as old as its frame. It comes back only if the next will be in time too, or it would blink. */
function accept(next) {
  const ageMs = next.frame.plain ? 0 : performance.now() - next.frame.at;
  next.isStale = ageMs > (answer?.isStale ? FRESH_MS / 2 : FRESH_MS);
  after(FRESH_MS - (next.drawn ? ageMs : 0), () => (next.isStale = true));
  answer?.drawn?.bitmap.close();
  answer = next;
}

/** The live solver has gone with the socket, so the frames that it had seen are now photos. */
function onLinkLoss() {
  hasSentSheets = false;
  for (const frame of [still, ...actions.map((action) => action.frame)]) if (frame) frame.kind = "photo";
}

/** Presses do not pile up while nothing can answer them. */
function act(fields, frame = still) {
  if (!(trouble() && actions.length)) actions.push({ frame, show: showing(), fields });
}

/** The frame goes with the tap, since the paper may have moved by the next one. */
function tap(shares) {
  act({ tap: shares }, still ?? currentAnswer()?.frame);
}

function setMode(mode) {
  if (mode === "hint" && showing() === "hint") act({ next_hint: true });
  isChecking = false;
  choose({ mode });
}

async function hold(kind, jpeg) {
  still = { kind, jpeg, plain: await pictureOf(jpeg) };
}

/** A frame with mazes stays with the live solver, which has seen more. Any other is read as a photo. */
async function freeze() {
  const shown = currentAnswer();
  if (!shown?.drawn) return hold("photo", (await grab()).jpeg);
  await hold("frozen", shown.frame.jpeg);
  if (answer === shown) answer.frame = still; // so that the route does not blink
  act({});
}

function resume() {
  [still, answer, isChecking] = [null, null, false];
}

async function check() {
  if (!still) await freeze();
  [still.kind, isChecking] = ["photo", true];
}

async function openPhoto(input) {
  const [file] = input.files;
  input.value = ""; // so that the same file can be chosen again
  if (file) await hold("photo", await photoToJpeg(file, link.greeting.longest_side_px.photo));
}

async function download() {
  const href = URL.createObjectURL((stage.picture ?? (await grab())).jpeg);
  Object.assign(document.createElement("a"), { href, download: "livemaze.jpg" }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_PATIENCE_MS);
}

function tell(text) {
  const told = (notice = { text, trouble: trouble() });
  after(NOTICE_MS, () => (told.text = null));
}

function after(delayMs, change) {
  setTimeout(() => {
    change();
    render();
  }, delayMs);
}

function render() {
  const shown = currentAnswer();
  stage.show(shown?.drawn ?? still?.plain ?? null);
  const warning = (notice?.trouble === trouble() ? notice.text : null) ?? trouble() ?? shown?.refused;
  setText("status", warning ?? shown?.status ?? (!still && answer?.isStale ? SLOW : "Reading…"));
  element("status").style.setProperty("--colour", (!warning && shown?.colour) || TROUBLE_COLOUR);
  element("camera").classList.toggle("stopped", !!camera.trouble);
  setText("freeze", still ? "Camera" : "Freeze");
  for (const id of ["hint", "route", "check"]) element(id).setAttribute("aria-pressed", id === showing());
  element("forget").hidden = !answer?.has_tapped_ends;
  element("lens").disabled = !!still || camera.lenses.length < 2;
  for (const id of ["photo", "shoot"]) element(id).disabled = !link.greeting;
  for (const id of ["check", "freeze", "save"]) element(id).disabled = !still && !!camera.trouble;
  if (isSaveDue && (trouble() || (shown && !actions.length) || (!still && answer?.isStale))) {
    isSaveDue = false;
    download();
  }
}

/** Only on a change, or a screen reader would repeat it for every frame. */
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/** A listener that waits its turn, so that quick presses take effect in their order. */
function inTurn(handle) {
  return (event) => {
    notice = null;
    handling = handling.then(() => handle(event)).catch((error) => tell(error.message));
    handling.then(advance);
  };
}

function wake() {
  if (document.hidden) return link.pause();
  link.open();
  camera.open();
}

element("hint").onclick = inTurn(() => setMode("hint"));
element("route").onclick = inTurn(() => setMode("route"));
element("check").onclick = inTurn(check);
element("freeze").onclick = inTurn(() => (still ? resume() : freeze()));
element("forget").onclick = inTurn(() => act({ forget_ends: true }));
element("save").onclick = inTurn(() => (isSaveDue = true));
element("lens").onclick = inTurn(() => camera.nextLens());
for (const id of ["photo", "shoot"]) {
  const input = element(`${id}-file`);
  element(id).onclick = () => input.click();
  input.onchange = inTurn(() => openPhoto(input));
}
document.addEventListener("visibilitychange", wake);
wake();
