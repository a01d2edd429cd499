const SIZE = 20; // of the board
const [DUST, GRAVE] = ["#0a1420", "#3a4654"];
const [FRIEND, ENEMY, STRANGER, MISSED, FATAL] = ["#5fe08a", "#ff6fb5", "#c9d3dd", "#c9d3dd", "#ff3b30"];
const RADIUS = Math.min(1, 15 / GAME.names.length); // of a player

// Seat 0 is the one being watched, so the others are coloured by what they are to it.
const colours = GAME.names.map((_, seat) => {
  if (seat === 0) return COLOURS[0];
  return GAME.friends[0].includes(seat) ? FRIEND : GAME.enemies[0].includes(seat) ? ENEMY : STRANGER;
});

function onCircle(seat, radius) {
  const angle = (2 * Math.PI * seat) / GAME.names.length;
  return [(SIZE - 1) / 2 + radius * Math.sin(angle), (SIZE - 1) / 2 - radius * Math.cos(angle)];
}
const place = (seat) => onCircle(seat, 8.4);

// A frame with its origin on one player and its x axis through another. `draw` gets their gap.
function between(pen, from, to, draw) {
  const [[x, y], [toX, toY]] = [place(from), place(to)];
  pen.save();
  pen.translate(x + 0.5, y + 0.5);
  pen.rotate(Math.atan2(toY - y, toX - x));
  draw(Math.hypot(toX - x, toY - y));
  pen.restore();
}

function drawShot(pen, shooter, target, colour) {
  between(pen, shooter, target, (gap) => {
    const [tip, aside, head] = [gap - RADIUS - 0.05, 0.25, 0.6 * RADIUS]; // aside, so duels show
    pen.fillStyle = colour;
    pen.fillRect(RADIUS, aside - 0.04, tip - head - RADIUS, 0.08);
    pen.beginPath();
    for (const [back, side] of [[0, 0], [1, 0.35], [1, -0.35]]) {
      pen.lineTo(tip - back * head, aside + side * head);
    }
    pen.fill();
  });
}

function drawTable(pen, round) {
  const { shots, alive } = GAME.rounds[round];
  const before = GAME.rounds[Math.max(0, round - 1)].alive;
  const isKilled = (seat) => before.includes(seat) && !alive.includes(seat);
  pen.fillStyle = DUST;
  pen.fillRect(0, 0, SIZE, SIZE);
  pen.fillStyle = "#1c4030";
  GAME.friends.forEach((friends, seat) => {
    for (const friend of friends) between(pen, seat, friend, (gap) => pen.fillRect(0, -0.04, gap, 0.08));
  });
  for (const [shooter, target] of shots) drawShot(pen, shooter, target, isKilled(target) ? FATAL : MISSED);
  colours.forEach((colour, seat) => {
    const lives = alive.includes(seat);
    disc(pen, place(seat), RADIUS, isKilled(seat) ? FATAL : lives ? colour : GRAVE);
    if (!lives) disc(pen, place(seat), 0.82 * RADIUS, DUST);
    write(pen, place(seat), RADIUS, lives ? DUST : colour, seat);
  });
}

playBack({
  turns: GAME.rounds.length - 1,
  turnName: "Round",
  width: SIZE,
  height: SIZE,
  colours,
  columns: ["Points", "State", "Enemies left"],
  score: (round, seat) => GAME.rounds[round].scores[seat],
  row(round, seat) {
    const { alive } = GAME.rounds[round];
    const enemies = GAME.enemies[seat].filter((enemy) => alive.includes(enemy));
    return [this.score(round, seat), alive.includes(seat) ? "alive" : "dead", enemies.length];
  },
  draw: drawTable,
  legend:
    "Seat 0 is orange, its friends green and its enemies pink. Faint lines join all friends." +
    " Arrows are this round's shots, red where they kill. The dead are hollow. Points are as if" +
    " the game ended here.",
  speed: 2,
});
