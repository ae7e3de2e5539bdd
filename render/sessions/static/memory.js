// What this tab remembers across a reload. Where storage is forbidden, it remembers nothing.

const keyOf = (name) => `${location.pathname} ${name}`;

export function remember(name, value) {
  try {
    sessionStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {}
}

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}
