// The four classic races of the default suite, each as the address of its replay.
// Reports link to them by title, as #/classic?race=DFS+against+Kruskal.

import { html } from "./dom.js";

const RACES = new Map([
  ["Recursive against iterative", "knight?board=4x5&stage=count&left=recursive&right=iterative"],
  ["Backtracking against Warnsdorff", "knight?board=6x6&moves=a6&left=iterative&right=warnsdorff"],
  ["Minimax against alpha-beta", "tictactoe?left=minimax&right=alphabeta"],
  ["DFS against Kruskal", "maze?width=21&height=15&seed=1&pattern=0&stage=carve&left=dfs&right=kruskal"],
]);

export const classicAddress = (title) => RACES.has(title) && `#/${RACES.get(title)}`;

export function offerClassics(place) {
  for (const race of RACES.keys()) {
    place.append(html("a", { href: `#/classic?${new URLSearchParams({ race })}` }, race));
  }
}
