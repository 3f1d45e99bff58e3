import "./forms.js";
import "./widgets.js";
import "./editor.js";
import "./attention.js";
import "./live.js";
