// A starter adapter for patchwork-ref, for C++17 or later. Check it with:
//   c++ -std=c++17 -O2 adapter.cpp -o adapter
//   patchwork-ref check -- ./adapter
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

// JSON, as text. A number is its std::to_string.
using Json = std::string;
Json text(const std::string& value);
Json or_null(std::optional<int> value);
Json array(const std::vector<Json>& items);
Json object(const std::vector<std::pair<std::string, Json>>& fields);

// `action` is advance, buy or leather. Use whichever of the other parts your engine takes: patch or offer (its place
// in the circle), and cells (row, column) or row, column, flip and turns. All count from 0. Mirror left to right if
// `flip`, then turn clockwise; row and column are the top left of the box round it. An illegal move may lack a part,
// such as `turns` for cells of another shape: refuse that one.
struct Move {
    std::string action;
    std::optional<int> patch, offer, row, column, turns;
    bool flip;
    std::vector<std::pair<int, int>> cells;
};

// Take `quilt` and `income`, or else sew the `pieces`.
struct Seat {
    int time, buttons, income;
    std::vector<std::string> quilt;
    std::vector<Move> pieces;
};

// The fields are as in Game::state. No leather is due. On a shared space the player to move is on top, and one on
// space 53 got there first.
struct Position {
    int turn;
    std::vector<int> circle, leather;
    std::optional<int> tile;
    std::vector<Seat> players;
};

struct Illegal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// ---- FILL THIS IN. As it stands, it only knows how to advance. ----

const std::vector<Json> FEATURES = {
    text("parts"),  // `play` gets each move taken apart. Keep this one.
    // text("moves"),  // Game::moves lists every legal move: checks what the engine allows.
    // text("rejects"),  // Game::play refuses every illegal move: checks what it forbids.
    // text("deal"),  // With no circle, Game shuffles by itself: checks the shuffle. Use "deal-only" if it takes none.
    // text("undo"),  // Game::undo takes a move back: checks make and unmake, or clone.
    // text("load"),  // Game::load starts from any position: shorter failures, and one fault hides fewer rules.
};

// Your own table and whole-number ids: an array of entries such as
// object({{"id", "0"}, {"cost", "2"}, {"time", "1"}, {"income", "0"}, {"shape", array({text("##")})}}).
// Every id below is then yours, and `flip` and `turns` start from your shapes. With null, they are ours.
Json patches() { return "null"; }

struct Game {
    std::optional<int> turn = 0;
    int time[2] = {0, 0};
    int buttons[2] = {5, 5};

    // The first three patches of the circle are on offer.
    explicit Game([[maybe_unused]] const std::vector<int>& circle) {}

    // Throw Illegal before changing anything.
    void play(const Move& move) {
        if (move.action != "advance") throw Illegal("connect Game::play to your engine");
        if (!turn) throw Illegal("the game is over");
        int me = *turn, end = std::min(time[1 - me] + 1, 53);
        buttons[me] += end - time[me];
        time[me] = end;
        turn = time[1 - me] == 53 ? std::nullopt : std::optional(1 - me);
    }

    // Each is an object of parts, such as {"action": "buy", "offer": 0, "row": 0, "column": 0, "turns": 1}.
    std::vector<Json> moves() const { return {object({{"action", text("advance")}})}; }

    void undo() {}

    // Only for "load". It is called on a new Game(position.circle).
    void load(const Position& position) {
        turn = position.turn;
        for (int seat : {0, 1}) {
            time[seat] = position.players[seat].time;
            buttons[seat] = position.players[seat].buttons;
        }
    }

    Json player(int seat) const {
        return object({
            {"time", std::to_string(time[seat])},        // Required.
            {"buttons", std::to_string(buttons[seat])},  // Required.
            // {"income", ...},  // Names a wrong income at once, not at the next payday.
            // {"quilt", array(std::vector(9, text(".........")))},  // Checks sewing. "." is empty.
        });
    }

    Json state() const {
        return object({
            {"turn", or_null(turn)},  // Required: 0, 1, or null once the game is over.
            {"players", array({player(0), player(1)})},
            // {"scores", "null"}, {"winner", or_null(...)},  // Check scoring and ties. null until the end.
            // {"tile", or_null(...)},  // Checks the 7x7 tile: its holder.
            // {"circle", array(...)},  // Checks the neutral token: the patches left, from just after it. `deal` needs it.
            // {"leather", array(...)}, {"leather_due", "false"},  // Name leather faults exactly: the spaces left; sew one now.
        });
    }
};

// ---- The loop. It needs no change. ----

Json text(const std::string& value) {
    Json quoted = "\"";
    for (unsigned char letter : value) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        quoted += letter < ' ' ? ' ' : static_cast<char>(letter);
    }
    return quoted + '"';
}

Json or_null(std::optional<int> value) { return value ? std::to_string(*value) : "null"; }

std::string joined(const std::vector<Json>& items) {
    std::string all;
    for (const Json& item : items) all += (all.empty() ? "" : ", ") + item;
    return all;
}

Json array(const std::vector<Json>& items) { return "[" + joined(items) + "]"; }

Json object(const std::vector<std::pair<std::string, Json>>& fields) {
    std::vector<Json> pairs;
    for (const auto& [key, value] : fields) pairs.push_back(text(key) + ": " + value);
    return "{" + joined(pairs) + "}";
}

// Stands in for a JSON library: the text of each item of an array, or of each key and value of an object.
std::vector<std::string> members(const Json& whole) {
    std::vector<std::string> found;
    bool quoted = false;
    for (size_t i = 1, start = 1, depth = 1; i < whole.size() && depth > 0; i++) {
        char mark = whole[i];
        if (mark == '\\') i++;
        if (mark == '"') quoted = !quoted;
        if (quoted) continue;
        if (mark == '[' || mark == '{') depth++;
        if (mark == ']' || mark == '}') depth--;
        if (depth == 0 || (depth == 1 && (mark == ',' || mark == ':'))) {
            start = whole.find_first_not_of(' ', start);
            std::string member = whole.substr(start, i - start);
            if (!member.empty()) found.push_back(member[0] == '"' ? member.substr(1, member.size() - 2) : member);
            start = i + 1;
        }
    }
    return found;
}

// A field that is missing reads as "".
using Fields = std::map<std::string, std::string>;

Fields fields(const Json& whole) {
    Fields found;
    std::vector<std::string> all = members(whole);
    for (size_t i = 0; i + 1 < all.size(); i += 2) found[all[i]] = all[i + 1];
    return found;
}

std::optional<int> number(const Json& value) {
    return value.empty() || value == "null" ? std::nullopt : std::optional(std::stoi(value));
}

std::vector<int> numbers(const Json& list) {
    std::vector<int> found;
    for (const Json& item : members(list)) found.push_back(std::stoi(item));
    return found;
}

Move read_move(Fields parts) {
    auto part = [&](const char* key) { return number(parts[key]); };
    Move move{parts["action"], part("patch"), part("offer"), part("row"), part("column"), part("turns"), parts["flip"] == "true", {}};
    for (const Json& cell : members(parts["cells"])) move.cells.emplace_back(numbers(cell)[0], numbers(cell)[1]);
    return move;
}

Seat read_seat(Fields player) {
    Seat seat{std::stoi(player["time"]), std::stoi(player["buttons"]), std::stoi(player["income"]), members(player["quilt"]), {}};
    for (const Json& piece : members(player["pieces"])) seat.pieces.push_back(read_move(fields(piece)));
    return seat;
}

Position read_position(Fields state) {
    Position position{std::stoi(state["turn"]), numbers(state["circle"]), numbers(state["leather"]), number(state["tile"]), {}};
    for (const Json& player : members(state["players"])) position.players.push_back(read_seat(fields(player)));
    return position;
}

Json answer(std::optional<Game>& game, Fields request) {
    std::string command = request["cmd"];
    if (command == "hello") {
        return object({{"protocol", "1"}, {"name", text("my engine")}, {"features", array(FEATURES)}, {"patches", patches()}});
    }
    if (command == "moves") return object({{"moves", array(game.value().moves())}});
    try {
        if (command == "play") game.value().play(read_move(request));
        else if (command == "undo") game.value().undo();
        else if (command == "load") {
            Position position = read_position(fields(request["state"]));
            game.emplace(position.circle).load(position);
        } else game.emplace(numbers(request["circle"]));
    } catch (const Illegal& why) {
        return object({{"illegal", text(why.what())}});
    }
    return object({{"state", game->state()}});
}

int main() {
    // Standard output is for replies alone, so whatever the engine prints goes to standard error.
    std::FILE* replies = fdopen(dup(1), "w");
    dup2(2, 1);
    std::optional<Game> game;
    for (std::string line; std::getline(std::cin, line);) {
        std::fprintf(replies, "%s\n", answer(game, fields(line)).c_str());
        std::fflush(replies);
    }
}
