// The results page. Each part draws itself from the store and the URL when either changes.
import { revealControls } from "../shared/dom.js";
import { refresh } from "./state/store.js";
import "./state/view.js";
import "./selection/overview.js";
import "./selection/chosen-side.js";
import "./photos/filters.js";
import "./map/photo-map.js";
import "./photos/grid.js";
import "./selection/budget.js";
import "./charts/charts.js";
import "./viewer/viewer.js";

revealControls();
refresh();
