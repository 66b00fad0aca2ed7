// The results page. Each part draws itself from the store and the URL when either changes.
import { revealControls } from "../dom.js";
import { refresh } from "./store.js";
import "./view.js";
import "./overview.js";
import "./filters.js";
import "./photo-map.js";
import "./grid.js";
import "./budget.js";
import "./charts.js";
import "./viewer.js";

revealControls();
refresh();
