import "./forms.js";
import "./widgets.js";
import "./attention.js";
import "./live.js";
