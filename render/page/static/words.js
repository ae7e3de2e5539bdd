// The viewer's sentences, which come with the page's data.

export const words = {};

/** The sentence of that name, with its `{blanks}` filled. `{blank:,}` groups a number's digits. */
export const say = (name, values = {}) =>
  words[name].replace(/\{(\w+)(:,)?\}/g, (_, key, grouped) =>
    grouped ? values[key].toLocaleString("en-US") : values[key],
  );

/** An action that cannot be carried out, with the reason for the visitor. */
export class Refusal extends Error {}
