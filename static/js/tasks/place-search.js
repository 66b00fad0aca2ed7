// Finds a place by its name. It asks only when told to: Nominatim forbids searching while people type.
import { api } from "../shared/api.js";
import { boundsOf } from "../shared/basemaps.js";
import { byId, el } from "../shared/dom.js";
import { causeOf } from "../shared/failures.js";

export function offerSearch(map, form) {
  const list = byId("found");
  const line = (text) => el("p", { class: "helptext" }, text);
  let request;

  function show(...children) {
    list.replaceChildren(...children);
    list.hidden = !children.length;
  }

  function choice(place) {
    const onclick = () => {
      map.fitBounds(boundsOf(place.bounds), { maxZoom: 18, animate: false });
      show();
    };
    return el("button", { type: "button", class: "quiet", onclick }, place.name);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    request?.abort();
    request = new AbortController();
    show(line("Searching…"));
    try {
      const places = await api(`/api/v1/places/?${new URLSearchParams({ q: form.q.value })}`, { signal: request.signal });
      show(...places.map(choice), line(places.length ? places[0].credit : "No place has that name."));
    } catch (error) {
      if (error.name !== "AbortError") show(line(causeOf(error)));
    }
  });
  form.addEventListener("keydown", ({ key }) => key === "Escape" && show());
  map.on("click movestart", () => show());
}
