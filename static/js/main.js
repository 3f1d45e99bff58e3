import "./forms.js";
import "./widgets.js";
import "./editor.js";
import "./drafts.js";
import "./attention.js";
import "./live.js";
