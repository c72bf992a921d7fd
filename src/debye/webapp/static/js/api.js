// Asking the server. Addresses are relative, so they carry the token.

export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} options */
async function send(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Refusal("The studio has stopped. Run `debye studio` again, and open the address that it prints.", 0);
  });
  if (response.status === 500) throw new Refusal("debye failed at this. The terminal has the details.", 500);
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response.headers.get("Content-Type") === "application/json" ? response.json() : response.blob();
}

export const start = () => send("start", {});

/** @param {string} action @param {Desk} desk @param {object} more */
export function ask(action, desk, more = {}) {
  // Half a surrogate pair, as a selection can leave, is not valid in a request.
  const body = JSON.stringify({ desk, ...more }, (_, value) =>
    typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "") : value,
  );
  return send(action, { method: "POST", body });
}

/** @param {File} file */
export const upload = (file) => send(`drop?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
