const SIDE = GAME.rows.length;
const [MARGIN, SEA, SPLASH] = ["#0a1420", "#16324f", "#8fb8dd"];
const [HULL, WRECK, HIT] = ["#6b7a8a", "#5a2a2e", "#ff5a4d"];

// The first row and column of the board hold the labels.
const xy = (cell) => [1 + (cell % SIDE), 1 + Math.floor(cell / SIDE)];
const cellName = (cell) => GAME.rows[Math.floor(cell / SIDE)] + (1 + (cell % SIDE));
const shipCells = new Set(GAME.ships.flat());

// The cells shot at, after each shot.
const fired = [new Set()];
for (const [cell] of GAME.shots) fired.push(new Set(fired.at(-1)).add(cell));
const isSunk = (ship, shot) => ship.every((cell) => fired[shot].has(cell));

function drawHull(pen, ship, colour) {
  pen.strokeStyle = colour;
  pen.lineWidth = 0.74;
  pen.lineCap = "round";
  pen.beginPath();
  for (const [x, y] of ship.map(xy)) pen.lineTo(x + 0.5, y + 0.5);
  pen.stroke();
}

function drawGrid(pen, shot) {
  pen.fillStyle = MARGIN;
  pen.fillRect(0, 0, SIDE + 1, SIDE + 1);
  for (let line = 1; line <= SIDE; line++) {
    write(pen, [line, 0], 0.4, SPLASH, line);
    write(pen, [0, line], 0.4, SPLASH, GAME.rows[line - 1]);
  }
  for (let cell = 0; cell < SIDE * SIDE; cell++) square(pen, xy(cell), 0.96, SEA);
  for (const ship of GAME.ships) drawHull(pen, ship, isSunk(ship, shot) ? WRECK : HULL);
  for (const cell of fired[shot]) {
    if (shipCells.has(cell)) cross(pen, xy(cell), 0.2, HIT);
    else disc(pen, xy(cell), 0.12, SPLASH);
  }
  if (shot === 0) return;
  const [x, y] = xy(GAME.shots[shot - 1][0]);
  pen.strokeStyle = COLOURS[0];
  pen.lineWidth = 0.07;
  pen.strokeRect(x + 0.03, y + 0.03, 0.94, 0.94);
}

playBack({
  turns: GAME.shots.length,
  turnName: "Shot",
  width: SIDE + 1,
  height: SIDE + 1,
  columns: ["Hits", "Afloat", "Last shot"],
  score: (shot) => [...shipCells].filter((cell) => fired[shot].has(cell)).length,
  row(shot) {
    const afloat = GAME.ships.filter((ship) => !isSunk(ship, shot)).length;
    const [cell, answer] = GAME.shots[shot - 1] ?? [];
    return [this.score(shot), afloat, shot ? `${cellName(cell)}: ${answer}` : "none"];
  },
  draw: drawGrid,
  legend:
    "Grey ships are afloat, and hidden from the player; dark red ones are sunk. Dots are misses," +
    " crosses are hits, and the frame marks the last shot.",
  speed: 8,
});
