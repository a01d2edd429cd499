// A small Halite III bot. Each ship mines the best cell nearby and comes home when it is full.
//
//   miner NAME=VALUE...

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>

constexpr int SHIP_COST = 1000, MOVE_COST_RATIO = 10;
constexpr int STEP_X[] = {0, 0, 0, 1, -1}, STEP_Y[] = {0, -1, 1, 0, 0};
constexpr char DIRECTIONS[] = "onsew";

struct Ship { int id, cell, cargo; };

std::map<std::string, double> params = {
    {"full", 700}, {"stay", 1.5}, {"travel", 0.5}, {"sight", 3}, {"spawn_until", 0.3}, {"recall", 10}};
int side, yard, last_turn;
std::vector<int> halite;
std::set<int> homebound;

int shifted(int cell, int dx, int dy) {
    return (cell / side + dy + side) % side * side + (cell % side + dx + side) % side;
}

int distance(int a, int b) {
    int dx = std::abs(a % side - b % side), dy = std::abs(a / side - b / side);
    return std::min(dx, side - dx) + std::min(dy, side - dy);
}

int read_cell() {
    int x, y;
    std::cin >> x >> y;
    return y * side + x;
}

int best_cell(const Ship& ship, const std::vector<char>& claimed) {
    int sight = int(params["sight"]), best = ship.cell;
    double travel = params["travel"], most = halite[ship.cell] * params["stay"] - (ship.cell == yard);
    for (int dy = -sight; dy <= sight; dy++) {
        for (int dx = -sight; dx <= sight; dx++) {
            int cell = shifted(ship.cell, dx, dy), steps = std::abs(dx) + std::abs(dy);
            double worth = halite[cell] / (1 + travel * steps);
            if (steps && !claimed[cell] && worth > most) most = worth, best = cell;
        }
    }
    return best;
}

// Ships move one after another, each onto a free cell. Only the last dash home may crash.
void command(std::vector<Ship>& ships, std::vector<char>& taken, int turn, int bank) {
    std::vector<char> claimed = taken;
    std::sort(ships.begin(), ships.end(), [](const Ship& a, const Ship& b) {
        return std::pair(a.cell != yard, a.id) < std::pair(b.cell != yard, b.id);
    });
    for (const Ship& ship : ships) {
        bool is_recalled = distance(ship.cell, yard) + params["recall"] >= last_turn - turn;
        if (ship.cell == yard) homebound.erase(ship.id);
        if (ship.cargo >= params["full"] || is_recalled) homebound.insert(ship.id);
        if (ship.cargo < halite[ship.cell] / MOVE_COST_RATIO) continue;
        int target = homebound.count(ship.id) ? yard : best_cell(ship, claimed);
        claimed[target] = true;
        int way = 0, nearest = distance(ship.cell, target);
        if (target != ship.cell && (target != yard || nearest > 1 || turn % 4 == 0)) nearest += 2;
        for (int each = 1; each <= 4; each++) {
            int next = shifted(ship.cell, STEP_X[each], STEP_Y[each]);
            bool is_free = !taken[next] || (is_recalled && next == yard);
            if (is_free && distance(next, target) < nearest) nearest = distance(next, target), way = each;
        }
        taken[ship.cell] = false;
        taken[shifted(ship.cell, STEP_X[way], STEP_Y[way])] = true;
        std::cout << "m " << ship.id << ' ' << DIRECTIONS[way] << ' ';
    }
    if (bank >= SHIP_COST && !taken[yard] && turn <= params["spawn_until"] * last_turn) std::cout << 'g';
    std::cout << std::endl;
}

int main(int count, char** arguments) {
    for (int index = 1; index < count; index++) {
        std::string word = arguments[index];
        params.at(word.substr(0, word.find('='))) = std::stod(word.substr(word.find('=') + 1));
    }
    std::ios::sync_with_stdio(false);
    std::string constants;
    std::getline(std::cin, constants);
    last_turn = std::stoi(constants.substr(constants.find(':', constants.find("\"MAX_TURNS\"")) + 1));
    int players, me, id, yard_x = 0, yard_y = 0;
    std::cin >> players >> me;
    for (int each = 0, x, y; each < players; each++) {
        std::cin >> id >> x >> y;
        if (id == me) yard_x = x, yard_y = y;
    }
    std::cin >> side >> side;
    yard = yard_y * side + yard_x;
    halite.resize(side * side);
    for (int& amount : halite) std::cin >> amount;
    std::cout << "miner" << std::endl;

    for (int turn; std::cin >> turn;) {
        std::vector<Ship> ours;
        std::vector<char> taken(halite.size());
        int our_bank = 0, changes;
        for (int each = 0, ships, dropoffs, bank; each < players; each++) {
            std::cin >> id >> ships >> dropoffs >> bank;
            if (id == me) our_bank = bank;
            for (Ship ship; ships--;) {
                std::cin >> ship.id;
                ship.cell = read_cell();
                std::cin >> ship.cargo;
                taken[ship.cell] = taken[ship.cell] || id == me || ship.cell != yard;
                if (id == me) ours.push_back(ship);
            }
            for (int dropoff; dropoffs--; read_cell()) std::cin >> dropoff;
        }
        for (std::cin >> changes; changes--;) {
            int cell = read_cell();
            std::cin >> halite[cell];
        }
        command(ours, taken, turn, our_bank);
    }
}
