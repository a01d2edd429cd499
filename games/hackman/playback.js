const GROUND = { "#": "#2b3f63", ".": "#0a1420", S: "#3a1c24", G: "#3a1c24" };
const HEADINGS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };
const [SNIPPET, WEAPON, BUG] = ["#5fe08a", "#ffffff", "#ff3b30"];

function drawBug(pen, { pos: [x, y], dir }) {
  const [dx, dy] = HEADINGS[dir];
  pen.fillStyle = BUG;
  pen.beginPath();
  for (const [ahead, aside] of [[0.4, 0], [-0.32, 0.34], [-0.16, 0], [-0.32, -0.34]]) {
    pen.lineTo(x + 0.5 + ahead * dx - aside * dy, y + 0.5 + ahead * dy + aside * dx);
  }
  pen.fill();
}

function drawPlayer(pen, player, seat, shift) {
  const place = [player.pos[0] + shift, player.pos[1]];
  pen.globalAlpha = player.paralyzed || !player.alive ? 0.45 : 1;
  if (player.weapon) {
    disc(pen, place, 0.5, WEAPON);
    disc(pen, place, 0.41, GROUND["."]);
  }
  disc(pen, place, 0.36, COLOURS[seat]);
  pen.globalAlpha = 1;
  if (!player.alive) cross(pen, place, 0.35, BUG);
}

function drawMaze(pen, round) {
  const { players, bugs, snippets, weapons } = GAME.states[round];
  GAME.maze.forEach((row, y) => [...row].forEach((kind, x) => square(pen, [x, y], 1, GROUND[kind])));
  for (const place of snippets) square(pen, place, 0.36, SNIPPET);
  for (const place of weapons) cross(pen, place, 0.24, WEAPON);
  for (const bug of bugs) drawBug(pen, bug);
  const together = String(players[0].pos) === String(players[1].pos);
  players.forEach((player, seat) => drawPlayer(pen, player, seat, together ? 0.4 * seat - 0.2 : 0));
}

playBack({
  turns: GAME.states.length - 1,
  turnName: "Round",
  width: GAME.maze[0].length,
  height: GAME.maze.length,
  columns: ["Snippets", "State"],
  score: (round, seat) => GAME.states[round].players[seat].snippets,
  row(round, seat) {
    const { snippets, alive, paralyzed, weapon } = GAME.states[round].players[seat];
    return [snippets, !alive ? "dead" : paralyzed ? "paralysed" : weapon ? "armed" : "unarmed"];
  },
  draw: drawMaze,
  legend:
    "Discs are the players, ringed when armed and dim when paralysed. Green squares are" +
    " snippets, white crosses weapons, and red arrows bugs, pointing the way they go.",
  speed: 8,
});
