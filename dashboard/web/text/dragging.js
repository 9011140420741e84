// Keeps a selection that is made with the mouse inside the text where it began.

const SLIP = 4; // pixels that a click may move without being a drag

export class Dragging {
  /** @type {{text: Element, x: number, y: number} | null} The text, and where the pointer is now. */
  #drag = null;
  #from = { x: 0, y: 0 };

  /** @param {PointerEvent} event */
  began({ target, clientX: x, clientY: y, pointerType }) {
    this.#from = { x, y };
    const text = pointerType === "mouse" && target instanceof Element && target.closest(".ss-text");
    this.#drag = text ? { text, x, y } : null;
  }

  /** @param {PointerEvent} event */
  moved({ clientX: x, clientY: y }) {
    if (this.#drag) Object.assign(this.#drag, { x, y });
  }

  ended() {
    this.confine();
    this.#drag = null;
  }

  /**
   * Whether this click made a selection, as the end of a drag or a double click does.
   * @param {MouseEvent} click
   */
  selected(click) {
    const distance = Math.hypot(click.clientX - this.#from.x, click.clientY - this.#from.y);
    return !getSelection()?.isCollapsed && (distance > SLIP || click.detail > 1 || click.shiftKey);
  }

  /** Ends the selection at the visible point of its text that is nearest to a pointer outside it. */
  confine() {
    const selection = getSelection();
    const pane = this.#drag?.text.closest(".ss-scroller");
    if (!this.#drag || !pane || !selection || !this.#drag.text.contains(selection.anchorNode)) return;
    const { text, x, y } = this.#drag;
    const [inner, outer] = [text.getBoundingClientRect(), pane.getBoundingClientRect()];
    const nearX = clamp(x, inner.left, inner.right);
    const nearY = clamp(y, Math.max(inner.top, outer.top), Math.min(inner.bottom, outer.bottom));
    if (nearX === x && nearY === y) return;
    const [node, offset] = caretAt(nearX, nearY);
    const there = node === selection.focusNode && offset === selection.focusOffset;
    if (node && text.contains(node) && !there) selection.extend(node, offset);
  }
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
const clamp = (value, low, high) => Math.max(low + 2, Math.min(value, high - 2));

/**
 * Safari has only the second of the two methods.
 * @param {number} x
 * @param {number} y
 * @returns {[Node | undefined, number | undefined]}
 */
function caretAt(x, y) {
  const position = document.caretPositionFromPoint?.(x, y);
  if (position) return [position.offsetNode, position.offset];
  const range = document.caretRangeFromPoint?.(x, y);
  return [range?.startContainer, range?.startOffset];
}
