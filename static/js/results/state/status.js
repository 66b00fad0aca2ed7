import { byId } from "../../shared/dom.js";

const LABELS = {
  current: "Up to date",
  updating: "Updating",
  failed: "The last run failed",
  offline: "No connection; retrying",
};

export function showStatus(status) {
  const element = byId("status");
  if (element.dataset.status === status) return;
  element.dataset.status = status;
  element.textContent = element.title = LABELS[status];
}
