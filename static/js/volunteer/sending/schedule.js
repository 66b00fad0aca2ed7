// Decides what is sent next: every record, then every preview, then originals, selected first.

const SELECTION_WAIT_MS = 20_000; // Originals wait this long to hear which are selected.

const isSelected = ({ row }) => row?.outcome === "selected";

export class Schedule {
  underWay = new Map(); // Photo to part.

  /** `photos` is the queue's own map, which goes on changing. */
  constructor(photos) {
    this.photos = photos;
  }

  /** The photos to start on now. Records and corrections are small, and have a lane of their own. */
  next(pixelLanes) {
    const small = this.#countUnderWay("record", "correction") === 0 && this.#waitingFor("record", "correction")[0];
    const large = this.#countUnderWay("picture", "original") < pixelLanes && (this.#nextPicture() ?? this.#nextOriginal());
    return [small, large].filter(Boolean);
  }

  /** Asked between the pieces of a large file. */
  mustPause(photo) {
    if (this.underWay.get(photo) === "picture") {
      return photo.goesWhole && this.#waitingFor("picture").some((other) => !other.goesWhole);
    }
    return this.#hasMoreUrgent() || (!isSelected(photo) && this.#waitingFor("original").some(isSelected));
  }

  #countUnderWay(...parts) {
    return [...this.underWay.values()].filter((part) => parts.includes(part)).length;
  }

  /** Oldest first. One that keeps failing goes to the back, so that it cannot stop the rest. */
  #waitingFor(...parts) {
    const waiting = [...this.photos.values()].filter((photo) => !this.underWay.has(photo) && parts.includes(photo.nextPart));
    return waiting.sort((a, b) => a.failures - b.failures || a.entry.addedAt - b.entry.addedAt);
  }

  #nextPicture() {
    const waiting = this.#waitingFor("picture");
    return waiting.find((photo) => !photo.goesWhole) ?? waiting[0];
  }

  #nextOriginal() {
    const awaitsSelection = ({ row, previewSentAt }) =>
      row?.outcome === "pending" && Date.now() - previewSentAt < SELECTION_WAIT_MS;
    if (this.#hasMoreUrgent() || [...this.photos.values()].some(awaitsSelection)) return null;
    const waiting = this.#waitingFor("original");
    return waiting.find((photo) => isSelected(photo) && !photo.failures) ?? waiting[0];
  }

  #hasMoreUrgent() {
    return this.#countUnderWay("record", "picture") > 0 || this.#waitingFor("record", "picture").length > 0;
  }
}
