// Kalah, with six pits of four stones a side: the referee and a searching bot in one program.
//
//   kalah SEED PLAYER0 PLAYER1
//
// A player is the bot's values, as in "hoard=0.2 depth=2", or "greedy" for none but the stores.
// It prints the stones that each seat won, as JSON.

#include <algorithm>
#include <array>
#include <cstdio>
#include <random>
#include <sstream>
#include <string>

constexpr int PITS = 6, SIDE = PITS + 1, RANDOM_OPENING_MOVES = 4;

struct Board {
    std::array<int, 2 * SIDE> stones{4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0};
    int mover = 0;

    int pit(int seat, int index) const { return stones[seat * SIDE + index]; }
    int store(int seat) const { return pit(seat, PITS); }
    int in_play(int seat) const {
        int total = 0;
        for (int index = 0; index < PITS; index++) total += pit(seat, index);
        return total;
    }
    int total(int seat) const { return store(seat) + in_play(seat); }
    bool is_over() const { return !in_play(0) || !in_play(1); }

    Board after(int index) const {
        Board next = *this;
        int at = mover * SIDE + index, own = mover * SIDE + PITS, rival = (own + SIDE) % (2 * SIDE);
        int hand = stones[at];
        next.stones[at] = 0;
        while (hand) {
            at = (at + 1) % (2 * SIDE);
            if (at != rival) next.stones[at]++, hand--;
        }
        if (at == own) return next;  // the mover goes again
        int opposite = 2 * PITS - at;
        if (at / SIDE == mover && next.stones[at] == 1 && next.stones[opposite]) {
            next.stones[own] += 1 + next.stones[opposite];
            next.stones[at] = next.stones[opposite] = 0;
        }
        next.mover = 1 - mover;
        return next;
    }
};

struct Player {
    double hoard = 0, empty = 0, encore = 0, tempo = 0;
    int depth = 2;

    explicit Player(const std::string& description) {
        std::istringstream words(description);
        for (std::string word; words >> word;) {
            std::string name = word.substr(0, word.find('='));
            if (name == word) continue;
            double value = std::stod(word.substr(name.size() + 1));
            if (name == "hoard") hoard = value;
            if (name == "empty") empty = value;
            if (name == "encore") encore = value;
            if (name == "tempo") tempo = value;
            if (name == "depth") depth = int(value);
        }
    }

    double worth(const Board& board, int seat) const {
        if (board.is_over()) return board.total(seat);
        double sum = board.store(seat) + hoard * board.in_play(seat) + tempo * (board.mover == seat);
        for (int index = 0; index < PITS; index++) {
            sum += empty * !board.pit(seat, index) + encore * (board.pit(seat, index) == PITS - index);
        }
        return sum;
    }

    // Seat 0's lead with best play for `left` more moves.
    double lead(const Board& board, int left) const {
        if (!left || board.is_over()) return worth(board, 0) - worth(board, 1);
        double sign = board.mover ? -1 : 1, best = -1e9;
        for (int index = 0; index < PITS; index++) {
            if (board.pit(board.mover, index)) best = std::max(best, sign * lead(board.after(index), left - 1));
        }
        return sign * best;
    }

    int choose(const Board& board, std::mt19937& chance, bool at_random) const {
        int choice = 0;
        double best = -1e9, sign = board.mover ? -1 : 1;
        for (int index = 0; index < PITS; index++) {
            if (!board.pit(board.mover, index)) continue;
            double value = at_random ? chance() : sign * lead(board.after(index), depth - 1);
            if (value >= best) best = value, choice = index;
        }
        return choice;
    }
};

int main(int count, char** arguments) {
    if (count != 4) return std::fputs("usage: kalah SEED PLAYER0 PLAYER1\n", stderr), 2;
    std::mt19937 chance(std::stoul(arguments[1]));
    Player players[] = {Player(arguments[2]), Player(arguments[3])};
    Board board;
    for (int move = 0; !board.is_over(); move++) {
        board = board.after(players[board.mover].choose(board, chance, move < RANDOM_OPENING_MOVES));
    }
    std::printf("{\"scores\": [%d, %d]}\n", board.total(0), board.total(1));
}
