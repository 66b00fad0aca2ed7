// Photos that are in doubt together, and settling them with one decision.
import { el } from "../../shared/dom.js";
import { counted } from "../../shared/words.js";
import { setFacts } from "./decisions.js";
import { allPhotos, emit } from "../state/store.js";
import { clearFilters, groupsOf } from "../state/view.js";

const CHOICES = [
  { label: "They show the subject", verb: "Confirmed", facts: { is_confirmed: true } },
  { label: "Something else", verb: "Excluded", facts: { is_excluded: true } },
];

/** `photos` gives the group as it is on show at the moment of the click. */
export function groupChoices(photos) {
  const button = ({ label, verb, facts }) => {
    // The second half of a double click would settle the next group, which has moved up.
    const onclick = ({ detail }) => detail > 1 || setFacts(verb, photos(), facts);
    return el("button", { class: "compact", onclick }, label);
  };
  return el("div", { class: "group-choices" }, CHOICES.map(button));
}

/** The viewer's button that opens the photo's group, so that nobody decides on photos that they have not seen. */
export function groupLink(photo) {
  const group = photo.group && groupsOf(allPhotos()).find((each) => each.photos.includes(photo));
  if (!group) return null;
  const onclick = () => {
    clearFilters({ tab: "review", photo: "" });
    emit("group", group.key);
  };
  return el("button", { class: "compact", onclick }, `Review its group of ${counted(group.photos.length, "photo")}`);
}
