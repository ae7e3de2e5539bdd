// Labelled controls. Each sends its value to the back end and explains a refusal beside itself.

import { act } from "./actions.js";
import { capitalized, element } from "./dom.js";
import { sentence } from "./notices.js";

export class Field {
  #value;
  #shown;
  #unanswered = 0;
  #typing = false;

  /**
   * `build(submit)` gives the control: its `node`, `show(value)` and the `input` to label.
   * `reword` puts a refusal in the page's own terms.
   */
  constructor({ id, title, hint = "", build, toAction, reword = String }) {
    this.control = build((value) => this.#submit(toAction(value), reword));
    const { node, input = node } = this.control;
    this.input = Object.assign(input, { id });
    this.hint = element("p", { className: "hint", id: `${id}-hint` }, hint);
    this.error = element("p", { className: "error", id: `${id}-error`, role: "alert" });
    input.setAttribute("aria-describedby", `${id}-hint ${id}-error`);
    input.addEventListener("input", () => this.#beginTyping());
    input.addEventListener("blur", () => (this.#typing = false));
    const named =
      input.type === "checkbox"
        ? [element("label", { className: "check" }, node, title)]
        : [element("label", { htmlFor: id }, title), node];
    if (input.role === "group") input.ariaLabel = title;
    this.node = element("div", { className: "field" }, ...named, this.hint, this.error);
  }

  show(value) {
    this.#value = value;
    if (JSON.stringify(value) !== this.#shown) this.#restore();
  }

  /** Takes back an entry that was refused. */
  forgive() {
    if (this.error.textContent) this.#restore();
  }

  /** Shows the back end's value, unless the visitor has since entered a newer one. */
  #restore() {
    if (this.#unanswered || this.#typing) return;
    this.#shown = JSON.stringify(this.#value);
    this.control.show(this.#value);
    this.#explain("");
  }

  #beginTyping() {
    this.#typing = true;
    this.#explain("");
  }

  async #submit(action, reword) {
    let refusal = null;
    this.#typing = false;
    this.#unanswered++;
    await act(action, (error) => (refusal = error));
    this.#unanswered--;
    // Refused text stays, to be corrected.
    if (!refusal || !["text", "number"].includes(this.input.type)) this.#restore();
    if (refusal && !this.#typing) this.#explain(capitalized(sentence(reword(refusal.message))));
  }

  #explain(message) {
    this.error.textContent = message;
    this.input.ariaInvalid = Boolean(message);
  }
}

const valueControl = (node) => ({ node, show: (value) => (node.value = value) });

export const textBox = (properties) => (submit) => {
  const onchange = (event) => submit(event.target.value);
  const plain = { type: "text", autocomplete: "off", spellcheck: false };
  return valueControl(element("input", { ...plain, ...properties, onchange }));
};

export const menu = (options) => (submit) =>
  valueControl(element("select", { onchange: (event) => submit(event.target.value) }, ...options));

export const checkBox = (submit) => {
  const node = element("input", { type: "checkbox", onchange: () => submit(node.checked) });
  return { node, show: (value) => (node.checked = value) };
};

/** A row of buttons. `show` takes the values that are pressed. */
export function segments(values, onPress, className = "") {
  const buttons = values.map((value) => element("button", { onclick: () => onPress(value) }, value));
  return {
    node: element("div", { className: `segments ${className}`, role: "group" }, ...buttons),
    show(pressed) {
      buttons.forEach((button, index) => (button.ariaPressed = pressed.includes(values[index])));
    },
  };
}

export const numberSet = (low, high) => (submit) => {
  let chosen = [];
  const show = (value) => row.show((chosen = value));
  const toggle = (value) => {
    show(chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value]);
    submit(chosen);
  };
  const values = Array.from({ length: high - low + 1 }, (_, index) => low + index);
  const row = segments(values, toggle, "counts");
  return { node: row.node, show };
};
