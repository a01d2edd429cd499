const HOLD = 1000;
const DARK = "#0a1420";
const WRECK_TURNS = 3; // how long a collision stays marked

const xy = (cell) => [cell % GAME.size, Math.floor(cell / GAME.size)];

// The sea and the dropoffs at the end of each turn.
const seas = [];
const dropoffs = [];
for (const turn of GAME.turns) {
  const sea = Int32Array.from(seas.at(-1) ?? GAME.halite);
  for (const [cell, halite] of turn.cells) sea[cell] = halite;
  seas.push(sea);
  dropoffs.push([...(dropoffs.at(-1) ?? []), ...turn.built]);
}

function seaColour(halite) {
  const richness = Math.min(1, halite / HOLD) ** 0.7;
  return `rgb(${10 + 60 * richness} ${20 + 150 * richness} ${32 + 210 * richness})`;
}

function drawSea(pen, turn) {
  seas[turn].forEach((halite, cell) => square(pen, xy(cell), 1, seaColour(halite)));
  GAME.shipyards.forEach((cell, seat) => square(pen, xy(cell), 1.3, COLOURS[seat]));
  for (const [cell, seat] of dropoffs[turn]) {
    square(pen, xy(cell), 1.3, COLOURS[seat]);
    square(pen, xy(cell), 0.8, DARK);
  }
  GAME.turns[turn].ships.forEach((fleet, seat) => {
    for (const [cell, cargo] of fleet) {
      disc(pen, xy(cell), 0.48, DARK);
      disc(pen, xy(cell), 0.41, COLOURS[seat]);
      disc(pen, xy(cell), 0.3 * Math.sqrt(1 - cargo / HOLD), DARK);
    }
  });
  for (const recent of GAME.turns.slice(Math.max(0, turn + 1 - WRECK_TURNS), turn + 1)) {
    for (const cell of recent.wrecks) cross(pen, xy(cell), 0.5, "#ff3b30");
  }
}

playBack({
  turns: GAME.turns.length - 1,
  turnName: "Turn",
  width: GAME.size,
  height: GAME.size,
  columns: ["Bank", "Ships", "Cargo", "Dropoffs"],
  score: (turn, seat) => GAME.turns[turn].banks[seat],
  row(turn, seat) {
    const fleet = GAME.turns[turn].ships[seat];
    const cargo = fleet.reduce((sum, [, held]) => sum + held, 0);
    const built = dropoffs[turn].filter(([, owner]) => owner === seat);
    return [this.score(turn, seat), fleet.length, cargo, built.length];
  },
  draw: drawSea,
  legend:
    "Brighter water holds more halite. Rings are ships, and fill as their holds do. A solid" +
    " square is a shipyard, a hollow one a dropoff, and a red cross a collision.",
  speed: 25,
});
