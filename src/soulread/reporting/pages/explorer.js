// Shows one agent against one style. Names reach the page as text nodes, never as markup.
"use strict";
const ROWS_AT_FIRST = 8;
const CLEAR_DIFFERENCE = 0.25;
const POKER_COLOURS = new Map([
  ["fold", "#a9b2b9"], ["check", "#7fb0dd"], ["call", "#2f7fc4"], ["bet", "#f0a050"], ["raise", "#d4512c"],
]);
const byId = (id) => document.getElementById(id);
const games = JSON.parse(byId("explorer-data").textContent);
const [pickGame, pickAgent, pickOpponent] = ["game", "agent", "opponent"].map((name) => byId(`pick-${name}`));
let showsAll = false;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function painted(className, background, flexGrow = "") {
  const made = element("span", `${className} ink`);
  Object.assign(made.style, { background, flexGrow });
  return made;
}

// A choice is kept if the new game has it too.
function offer(select, names, usual) {
  const kept = names.indexOf(select.selectedOptions[0]?.text);
  select.replaceChildren(...names.map((name) => new Option(name)));
  select.selectedIndex = kept < 0 ? usual : kept;
}

const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

function playCell(actions, chances, intervals = []) {
  const bar = element("div", "bar");
  const cell = element("td", "", bar);
  actions.forEach((action, place) => {
    if (chances[place] < 0.005) return;
    const colour = POKER_COLOURS.get(action) ?? `hsl(${(210 + 137 * place) % 360} 55% 55%)`;
    const interval = intervals[place] > 0 ? ` ± ${Math.max(1, Math.round(100 * intervals[place]))}` : "";
    bar.append(painted("", colour, chances[place]));
    cell.append(element("span", "chance", painted("swatch", colour), `${action} ${percent(chances[place])}${interval}`));
  });
  return cell;
}

function situationRow(game, [number, reach, chances, intervals]) {
  const { title, betting, seat, actions, equilibrium } = game.situations[number];
  const gaps = chances.map((chance, place) => Math.abs(chance - equilibrium[place]) - intervals[place]);
  const flag = Math.max(...gaps) > CLEAR_DIFFERENCE ? [" ", element("span", "differs", "differs")] : [];
  const about = element("small", "", `${betting} Seat\u00a0${seat}, ${percent(reach)}\u00a0of\u00a0hands.`.trim());
  const name = element("td", "", title, ...flag, about);
  return element("tr", "", name, playCell(actions, chances, intervals), playCell(actions, equilibrium));
}

function resultCard(agent, style, remark) {
  const { result, note } = agent.against[style];
  const small = element("small", "", ["chips a hand", remark, note].filter(Boolean).join("; "));
  return element("div", "", painted("swatch", agent.colour), agent.name, element("b", "", result), small);
}

function show() {
  const game = games[pickGame.selectedIndex];
  const place = pickOpponent.selectedIndex;
  const [agent, style] = [game.agents[pickAgent.selectedIndex], game.styles[place]];
  const { rows, unmet } = agent.against[place];
  byId("pair-about").replaceChildren(
    element("strong", "", agent.name), ` ${agent.about}. An opponent of the style `,
    element("strong", "", style.name), ` ${style.about}${unmet ? " The agent never met this style in training." : ""}`,
  );
  const others = game.yardsticks.filter(([number]) => game.agents[number] !== agent);
  byId("pair-results").replaceChildren(
    resultCard(agent, place), ...others.map(([number, remark]) => resultCard(game.agents[number], place, remark)),
  );
  byId("pair-agent").textContent = agent.name;
  byId("pair-play").hidden = !rows.length;
  const shown = showsAll ? rows : rows.slice(0, ROWS_AT_FIRST);
  byId("pair-play").querySelector("tbody").replaceChildren(...shown.map((row) => situationRow(game, row)));
  Object.assign(byId("pair-more"), {
    hidden: rows.length <= ROWS_AT_FIRST,
    textContent: showsAll ? "Show fewer" : `Show ${rows.length - ROWS_AT_FIRST} more`,
  });
}

function changeGame() {
  const game = games[pickGame.selectedIndex];
  offer(pickAgent, game.agents.map((agent) => agent.name), game.first[0]);
  offer(pickOpponent, game.styles.map((style) => style.name), game.first[1]);
  show();
}

pickGame.onchange = changeGame;
pickAgent.onchange = pickOpponent.onchange = show;
byId("pair-more").onclick = () => {
  showsAll = !showsAll;
  show();
};
offer(pickGame, games.map((game) => game.title), 0);
changeGame();
