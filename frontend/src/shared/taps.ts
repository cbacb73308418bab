// A tap that changes something also moves things: a row goes, or a dialog opens. The second half
// of a double tap would hit whatever is there by then, so our controls pause for a moment.

/** Longer than the gap in a double tap, and than a list takes to follow a change. */
const PAUSE_MS = 600;
/** Slow work does not keep the other controls from being used. */
const LONGEST_WAIT_MS = 3000;

let pauses = 0;
let reading = false;
let tapping = false;

// Also heard for the Enter key, which clicks a form's button.
globalThis.addEventListener?.(
  "click",
  () => {
    tapping = true;
    setTimeout(() => {
      tapping = false;
    });
  },
  { capture: true },
);

function count(change: number): void {
  pauses += change;
  // Inherited by every shadow root and dialog. The shared styles apply it to controls.
  document.documentElement.style.setProperty("--wcdcos-taps", pauses ? "none" : null);
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Take no taps until a moment after `work` is over. */
export function pauseTaps(work?: Promise<unknown>): Promise<void> {
  count(1);
  return Promise.race([Promise.allSettled([work]), sleep(LONGEST_WAIT_MS)])
    .then(() => sleep(PAUSE_MS))
    .then(() => count(-1));
}

/** Every command passes through here, so no button has to guard itself. */
export function pauseTapsIfTapped(command: Promise<unknown>): void {
  if (tapping && !reading) void pauseTaps(command);
}

/** Begin work that changes nothing, such as fetching the next page, which may be tapped quickly. */
export function withoutPause<T>(read: () => T): T {
  reading = true;
  try {
    return read();
  } finally {
    reading = false;
  }
}
