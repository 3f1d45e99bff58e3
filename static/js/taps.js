// The reply can come between the two halves of a double click, by when something else is under the pointer.

const COMMANDS = "button[hx-post], form[hx-post] button:not([type=button])";
const DOUBLE_TAP_MS = 300;
const FINGER_PX = 20;
let command = null;

/** Not every browser counts taps, so they are also told by their time and place. A key's click has no count. */
function repeatsCommand(click) {
  if (!command || !click.detail) return false;
  const near = Math.hypot(click.clientX - command.clientX, click.clientY - command.clientY) < FINGER_PX;
  const soon = click.timeStamp - command.timeStamp < DOUBLE_TAP_MS;
  return click.detail > 1 || (near && soon && matchMedia("(pointer: coarse)").matches);
}

document.addEventListener("click", (click) => {
  const commands = click.target.closest(COMMANDS);
  if (repeatsCommand(click) || (commands && click.detail > 1)) {
    click.preventDefault();
    click.stopImmediatePropagation();
  } else if (click.detail) command = commands && click;
}, true);
