// The settings panel. The rules' controls come from the schema that their family declares.

import { byId, capitalized, element, option, whenChanged } from "./dom.js";
import { checkBox, Field, menu, numberSet, segments, textBox } from "./fields.js";
import { family, model, offered, onChange } from "./model.js";

const MAX_BUTTONS_IN_A_ROW = 12;
let settingFields = null;
let ruleFields = {};

const group = (label, options) => element("optgroup", { label }, ...options);
const named = (names) => names.map((name) => option(name, capitalized(name)));

/** A refusal lasts until the visitor turns to something else. */
function forgiveOthers({ target, key }) {
  for (const field of Object.values({ ...settingFields, ...ruleFields })) {
    if (key === "Escape" || (key !== "Tab" && target !== field.input)) field.forgive();
  }
}

/** The rules under the titles that the panel gives them, and not their names in code. */
function withTitles(message) {
  const { rules } = family();
  return message.replace(/^\w+|\w+_\w+/g, (word) => rules[word]?.title ?? word);
}

function settingField(name, build, key = name) {
  const toAction = (value) => ({ type: "setting", key, value: String(value) });
  return new Field({ id: name, title: capitalized(name), build, toAction });
}

function buildSettingFields({ families, topologies, sizes }, source) {
  const titles = Object.entries(families).map(([name, title]) => option(name, title));
  return {
    scenario: settingField("scenario", scenarioMenu(source), "opening"),
    family: settingField("family", familyMenu(titles)),
    opening: settingField("opening", openingMenu),
    size: settingField("size", sizeBox(sizes)),
    topology: settingField("topology", menu(named(topologies))),
    seed: settingField("seed", textBox({ inputMode: "numeric", placeholder: "none" })),
    density: settingField("density", textBox({ inputMode: "decimal", placeholder: "no soup" })),
  };
}

function scenarioMenu(source) {
  const { families, scenarios } = model.catalog;
  const groups = Object.entries(families).map(([name, title]) => {
    const own = scenarios.filter((scenario) => scenario.family === name);
    return group(title, own.map((s) => option(`scenario:${s.name}`, s.name, s.description)));
  });
  const prompt = element("option", { value: "", hidden: true }, "Load a scenario…");
  return menu([prompt, option("source", `Start again from ${source}`), ...groups]);
}

/** A family that is not on the menu, such as a user's own, is shown as the current choice. */
const familyMenu = (titles) => (submit) => {
  const other = element("option", { value: "", hidden: true });
  const { node } = menu([other, ...titles])(submit);
  const show = (name) => {
    other.textContent = family().title;
    node.value = Object.hasOwn(model.catalog.families, name) ? name : "";
  };
  return { node, show };
};

/** An opening that is not on the menu, such as a file, is shown by name as the current choice. */
function openingMenu(submit) {
  const { patterns } = model.catalog;
  const other = element("option", { value: "", hidden: true });
  const choices = group("Patterns", patterns.map((name) => option(`pattern:${name}`, name)));
  const { node } = menu([other, option("soup", "Random soup"), choices])(submit);
  const show = (name) => {
    other.textContent = name;
    node.value = patterns.includes(name) ? `pattern:${name}` : name === "soup" ? name : "";
  };
  return { node, show };
}

const sizeBox = (sizes) => (submit) => {
  const presets = segments(sizes.map(String), submit);
  const box = textBox({ title: "A side, or width x height" })(submit);
  return {
    node: element("div", { className: "size" }, presets.node, box.node),
    input: box.node,
    show(size) {
      presets.show([size]);
      box.show(size);
    },
  };
};

function ruleControl({ type, enum: choices, items, minimum, maximum }) {
  if (choices) return menu(named(choices.map(String)));
  if (type === "boolean") return checkBox;
  if (type === "integer") return textBox({ type: "number", min: minimum, max: maximum });
  if (items?.maximum - items?.minimum < MAX_BUTTONS_IN_A_ROW) {
    return numberSet(items.minimum, items.maximum);
  }
  return textBox();
}

function ruleField(key, schema) {
  return new Field({
    id: `rule-${key}`,
    title: schema.title ?? key,
    hint: schema.description,
    build: ruleControl(schema),
    toAction: (value) => ({ type: "rule", key, value }),
    reword: withTitles,
  });
}

function mount(id, fields) {
  byId(id).replaceChildren(...Object.values(fields).map((field) => field.node));
  return fields;
}

const showRules = whenChanged((rules) => {
  const fields = Object.entries(rules).map(([key, rule]) => [key, ruleField(key, rule)]);
  byId("rules-heading").hidden = !fields.length;
  ruleFields = mount("rule-fields", Object.fromEntries(fields));
});

for (const type of ["pointerdown", "keydown", "drop"]) addEventListener(type, forgiveOthers);

onChange((state) => {
  if (!offered("settings")) return;
  settingFields ??= mount("world-fields", buildSettingFields(model.catalog, state.source));
  showRules(family().rules);
  for (const [key, field] of Object.entries(settingFields)) field.show(state.settings[key] ?? "");
  for (const [key, field] of Object.entries(ruleFields)) field.show(state.rules[key]);
  byId("awaits-reset").classList.toggle("due", state.awaitsReset);
});
