// What the user has chosen. It stays in this tab, so it outlasts the socket and a reload.

const KEY = location.pathname; // a new run of livemaze has a new link

/** `mode` is "hint" or "route", `lens` a camera's label, and `sheets` the hints and ends of each maze. */
export const choices = JSON.parse(sessionStorage.getItem(KEY)) ?? { sheets: [] };

export function choose(changes) {
  sessionStorage.setItem(KEY, JSON.stringify(Object.assign(choices, changes)));
}
