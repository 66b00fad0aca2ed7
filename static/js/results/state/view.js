// What is on show: the tab, the filters and the open photo. The URL holds all of it.
import { urlOf } from "../../shared/dom.js";
import { allPhotos, emit, on, page, store } from "./store.js";
import { MARKS, STANDINGS, sideKeys, standingOf } from "../words.js";

const FILTERS = {
  outcome: (photo, value) => standingOf(photo) === value,
  cluster: (photo, value) => `${photo.cluster}` === value,
  sector: (photo, value) => sideKeys(photo).includes(value),
  volunteer: (photo, value) => volunteerKey(photo) === value,
  low: (photo, value) => photo.height_m != null && photo.height_m >= Number(value),
  high: (photo, value) => photo.height_m != null && photo.height_m <= Number(value),
  from: (photo, value) => photo.taken_at != null && photo.taken_at.slice(0, 16) >= value,
  until: (photo, value) => photo.taken_at != null && photo.taken_at.slice(0, 16) <= value,
  period: (photo, value) => photo.period === value,
  mark: (photo, value) => Object.hasOwn(MARKS, value) && MARKS[value].test(photo),
};

export const view = Object.fromEntries(new URLSearchParams(location.search));

/** The photos that pass the filters: as a set, in sections by group or outcome, and in the grid's order. */
export const shown = { set: new Set(), sections: [], list: [] };
let isSteppingBack = false;

export const volunteerKey = (photo) => (page.isTeam ? photo.volunteer : photo.credit);
export const activeFilters = () => Object.keys(FILTERS).filter((name) => view[name]);

/** The picks of the period on show. */
export const currentPicks = () => store.picks.filter((pick) => !view.period || pick.period === view.period);

export function setView(changes) {
  Object.assign(view, changes);
  if (Object.keys(changes).some((name) => name !== "photo")) {
    sift();
    emit("view");
  }
  if ("photo" in changes) emit("photo");
  // Last, because Safari throws when a held key or a slider calls this too often.
  writeUrl();
}

/** The open viewer is one step in the history, so that Back closes it and stays on the task. */
function writeUrl() {
  if (isSteppingBack) return;
  const isInStep = Boolean(history.state?.isViewer);
  if (isInStep && !view.photo) {
    isSteppingBack = true;
    history.back();
  } else if (view.photo && !isInStep) {
    history.replaceState(null, "", urlOf({ ...view, photo: "" }));
    history.pushState({ isViewer: true }, "", urlOf(view));
  } else {
    history.replaceState(history.state, "", urlOf(view));
  }
}

export function toggleFilter(name, value) {
  setView({ [name]: view[name] === value ? "" : value });
}

export function clearFilters(then = {}) {
  setView({ ...Object.fromEntries(activeFilters().map((name) => [name, ""])), ...then });
}

function sift() {
  const filters = activeFilters();
  const isReview = view.tab === "review";
  const passes = (photo) => filters.every((name) => FILTERS[name](photo, view[name])) && (!isReview || photo.awaits_review);
  const photos = allPhotos().filter(passes).sort(gridOrder);
  const groups = isReview ? groupsOf(photos) : [];
  const grouped = new Set(groups.flatMap((group) => group.photos));
  const byStanding = new Map(Object.keys(STANDINGS).map((key) => [key, []]));
  for (const photo of photos) if (!grouped.has(photo)) byStanding.get(standingOf(photo)).push(photo);
  const others = [...byStanding].map(([key, some]) => ({ key, photos: some }));
  shown.sections = [...groups, ...others.filter((section) => section.photos.length)];
  shown.list = shown.sections.flatMap((section) => section.photos);
  shown.set = new Set(shown.list);
}

/** The photos that are in doubt together, as sections, the largest first. */
export function groupsOf(photos) {
  const groups = new Map();
  for (const photo of photos.filter((each) => each.group && each.awaits_review)) {
    if (!groups.has(photo.group)) groups.set(photo.group, { key: photo.group, isGroup: true, photos: [] });
    groups.get(photo.group).photos.push(photo);
  }
  return [...groups.values()].filter((group) => group.photos.length > 1).sort((a, b) => b.photos.length - a.photos.length);
}

function gridOrder(a, b) {
  const byText = (first, second) => (first < second ? -1 : Number(first > second));
  return (a.rank ?? 0) - (b.rank ?? 0) || byText(a.taken_at ?? "", b.taken_at ?? "") || byText(a.id, b.id);
}

on("data", sift);
addEventListener("popstate", () => {
  const photo = isSteppingBack ? view.photo : new URLSearchParams(location.search).get("photo");
  isSteppingBack = false;
  setView({ photo: photo ?? "" });
});
