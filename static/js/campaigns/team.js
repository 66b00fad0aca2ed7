// The campaign's teammates and invitation links.
import { api } from "../shared/api.js";
import { byId, el, menuOptions } from "../shared/dom.js";
import { onSubmit } from "../shared/forms.js";
import { attempt, campaign } from "./campaign.js";

const roleName = Object.fromEntries(campaign.roles);
let latest;

async function refresh() {
  const asked = (latest = api(`${campaign.api}team/`));
  const team = await asked;
  if (asked !== latest) return; // An older answer must not undo a newer one.
  byId("teammates").replaceChildren(...team.teammates.map(teammate));
  if (!campaign.isOwner) return;
  byId("invitations").replaceChildren(...team.invitations.map(invitation));
  byId("newcomers").textContent = team.invites_newcomers
    ? "Whoever opens it can create an account."
    : "Someone with no account needs an admin's invitation first.";
}

function change(method, path, options, then = refresh) {
  return attempt(async () => {
    await api(campaign.api + path, { method, ...options });
    await then();
  });
}

function teammate({ user, username, role }) {
  const isMe = user === campaign.user;
  const isFounder = user === campaign.founder;
  const setRole = async ({ target }) => {
    await change("POST", "team/", { body: { username, role: target.value } }, isMe ? () => location.reload() : refresh);
    target.value = role; // Still on the page only if the change was not saved.
  };
  const remove = () => {
    if (!isMe) change("DELETE", `team/${user}/`);
    else if (confirm("Leave this campaign's team?")) change("DELETE", `team/${user}/`, null, () => location.assign("/"));
  };
  return el(
    "li",
    {},
    el("span", {}, `${username} `, isMe && el("span", { class: "muted" }, "(you)")),
    campaign.isOwner && !isFounder
      ? el("select", { "aria-label": `Role of ${username}`, onchange: setRole }, menuOptions(campaign.roles, role))
      : el("span", { class: "badge" }, roleName[role]),
    !isFounder && (campaign.isOwner || isMe) && el("button", { class: "quiet danger", onclick: remove }, isMe ? "Leave" : "Remove"),
  );
}

function invitation({ id, url, role, note, expires_at: expiry }) {
  const field = `invitation-${id}`;
  return el(
    "li",
    {},
    el("span", {}, `${note || "Anyone with the link"} `, el("span", { class: "muted small" }, `until ${expiry.slice(0, 10)}`)),
    el("span", { class: "badge" }, roleName[role]),
    el(
      "div",
      { class: "filters" },
      el("input", { id: field, value: url, readonly: true, "aria-label": "Invitation link" }),
      el("button", { "data-copy": field }, "Copy"),
      el("button", { class: "quiet danger", onclick: () => change("DELETE", `invitations/${id}/`) }, "Revoke"),
    ),
  );
}

for (const [id, path] of campaign.isOwner ? [["add", "team/"], ["invite", "invitations/"]] : []) {
  const form = byId(id);
  onSubmit(form, (body, submission) => change("POST", path, { body, submission }));
  form.querySelector("button").disabled = false;
}
attempt(refresh);
