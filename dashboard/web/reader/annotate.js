// An annotator's page: the reader alone, with no Streamlit around it.

import { inTheBar } from "../address.js";
import "../page/clicks.js";
import { notice } from "../sync/notice.js";
import { Pages } from "./pages.js";
import { Shell } from "./shell.js";

document.body.append(notice);
const shell = new Shell(document.body, new Pages("/api/queue"), {}, inTheBar());

// When somebody signs out, or a link takes another person's place, their other tabs must close.
const tabs = new BroadcastChannel("sumscope-queues");
tabs.postMessage("opened");
tabs.onmessage = () => shell.page.terms && shell.refresh();
