// Talking to the server. Addresses are relative, so each carries the token that opens the page's own.

const STOPPED =
  "The server does not answer. Run `induction mark` again and open its new address; your marks are kept.";

export const get = (path) => request(path);

export const post = (path, body = {}) =>
  request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error(STOPPED);
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
