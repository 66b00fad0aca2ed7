// The tasks to go through, and where the editor stands among them.
import { api } from "../../shared/api.js";
import { campaign } from "../../campaigns/campaign.js";

// What was fetched ahead is shown at once, and fetched again if it is older than this.
const FRESH_MS = 3000;

export class Queue {
  entries = [];
  counts = {};
  at = 0;
  #fetched = new Map();

  get current() {
    return this.entries[this.at]?.id;
  }

  /** Starts from the top of `view`, or from the task `first`. */
  async start(view, first) {
    const listed = await this.#list(view);
    this.view = view;
    const isListed = !first || listed.some((each) => each.id === first);
    this.entries = isListed ? listed : [{ id: first, name: "" }, ...listed];
    this.at = Math.max(0, this.entries.findIndex((each) => each.id === first));
  }

  /** Takes in what has happened meanwhile. What lies behind stays, so that one can go back. */
  async refresh() {
    const { view } = this;
    const listed = await this.#list(view);
    if (view !== this.view) return;
    const behind = this.entries.slice(0, this.at + 1);
    const seen = new Set(behind.map((each) => each.id));
    this.entries = [...behind, ...listed.filter((each) => !seen.has(each.id))];
  }

  /** `{ dossier, isFresh }` for a task, without asking the server again if it was fetched ahead. */
  async load(id) {
    if (!this.#fetched.has(id)) this.#fetched.set(id, { at: Date.now(), answer: api(`/api/v1/tasks/${id}/assessment/`) });
    const { at, answer } = this.#fetched.get(id);
    const isFresh = Date.now() - at < FRESH_MS;
    try {
      return { dossier: await answer, isFresh };
    } catch (error) {
      this.forget(id);
      throw error;
    }
  }

  forget(id) {
    this.#fetched.delete(id);
  }

  async #list(view) {
    if (campaign.task) return [{ id: campaign.task, name: "" }];
    const { tasks, counts } = await api(`${campaign.api}assessing/?view=${view}`);
    this.counts = counts;
    return tasks.map(([id, name]) => ({ id, name }));
  }
}
