// A starter adapter for patchwork-ref, for C++17 or later. Check it with:
//   c++ -std=c++17 -O2 adapter.cpp -o adapter
//   patchwork-ref check -- ./adapter
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <optional>
#include <sstream>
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

// Requests hold no escapes, so this stands in for a JSON library. A value runs up to the next quote or brace.
std::string field(const std::string& request, const std::string& key) {
    std::string label = text(key) + ": ";
    size_t start = request.find(label);
    if (start == std::string::npos) return "";
    start = request.find_first_not_of('"', start + label.size());
    return request.substr(start, request.find_first_of("\"}", start) - start);
}

std::vector<int> numbers(std::string list) {
    std::replace_if(list.begin(), list.end(), [](char mark) { return mark == '[' || mark == ']' || mark == ','; }, ' ');
    std::istringstream words(list);
    std::vector<int> found;
    for (int number; words >> number;) found.push_back(number);
    return found;
}

Move read_move(const std::string& request) {
    auto part = [&](const char* key) {
        std::vector<int> found = numbers(field(request, key));
        return found.empty() ? std::nullopt : std::optional(found[0]);
    };
    bool flip = field(request, "flip").find("true") == 0;
    Move move{field(request, "action"), part("patch"), part("offer"), part("row"), part("column"), part("turns"), flip, {}};
    std::vector<int> flat = numbers(field(request, "cells"));
    for (size_t i = 0; i + 1 < flat.size(); i += 2) move.cells.emplace_back(flat[i], flat[i + 1]);
    return move;
}

Json answer(std::optional<Game>& game, const std::string& request) {
    std::string command = field(request, "cmd");
    if (command == "hello") {
        return object({{"protocol", "1"}, {"name", text("my engine")}, {"features", array(FEATURES)}, {"patches", patches()}});
    }
    if (command == "moves") return object({{"moves", array(game.value().moves())}});
    try {
        if (command == "play") game.value().play(read_move(request));
        else if (command == "undo") game.value().undo();
        else game.emplace(numbers(field(request, "circle")));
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
        std::fprintf(replies, "%s\n", answer(game, line).c_str());
        std::fflush(replies);
    }
}
