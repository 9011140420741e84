// What every Streamlit page does in the browser: it keeps drafts, sends unsaved changes, and watches the server.

import { notice } from "../sync/notice.js";
import { server } from "../sync/server.js";
import "./clicks.js";
import "./drafts.js";

const narrow = matchMedia("(max-width: 700px)");

/** @param {{parentElement: HTMLElement, setStateValue: (name: string, value: unknown) => void}} component */
export default function render({ parentElement, setStateValue }) {
  narrow.onchange = () => setStateValue("narrow", narrow.matches);
  if (notice.parentElement === parentElement) return;
  parentElement.append(notice);
  if (narrow.matches) setStateValue("narrow", true);
}

server.watch();
