// A starter adapter for patchwork-ref, for Java 17 or later. Check it with:
//   javac Adapter.java
//   patchwork-ref check -- java -cp . Adapter
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

public class Adapter {
    // ---- FILL THIS IN. As it stands, it only knows how to advance. ----

    static final List<String> FEATURES = List.of(
        // "moves", // Game.moves lists every legal move: checks what the engine allows.
        // "rejects", // Game.play refuses every illegal move: checks what it forbids.
        // "deal", // new Game(null) shuffles by itself: checks the shuffle. Use "deal-only" if it takes no circle.
        // "undo", // Game.undo takes a move back: checks make and unmake, or clone.
        // "load", // Game.load starts from any position: shorter failures, and one fault hides fewer rules.
        "parts" // `play` gets each move taken apart. Keep this one.
    );

    // Your own table and whole-number ids: object("id", 0, "cost", 2, "time", 1, "income", 0, "shape", List.of("##")).
    // Every id below is then yours, and `flip` and `turns` start from your shapes. With null, they are ours.
    static List<Object> patches() {
        return null;
    }

    static class Game {
        final int[] time = {0, 0};
        final int[] buttons = {5, 5};
        Integer turn = 0;

        /** The first three patches of the circle are on offer. */
        Game(List<Integer> circle) {}

        /** Throw Illegal before changing anything. */
        void play(Move move) throws Illegal {
            if (!move.action().equals("advance")) throw new Illegal("connect Game.play to your engine");
            int end = Math.min(time[1 - turn] + 1, 53);
            buttons[turn] += end - time[turn];
            time[turn] = end;
            turn = time[1 - turn] == 53 ? null : Integer.valueOf(1 - turn);
        }

        /** Each is an object of parts, such as object("action", "buy", "offer", 0, "row", 0, "column", 0, "turns", 1). */
        List<Object> moves() {
            return List.of(object("action", "advance"));
        }

        void undo() {}

        /** Only for "load". */
        static Game load(Position position) {
            Game game = new Game(position.circle());
            game.turn = position.turn();
            for (int seat = 0; seat < 2; seat++) {
                game.time[seat] = position.players().get(seat).time();
                game.buttons[seat] = position.players().get(seat).buttons();
            }
            return game;
        }

        Object player(int seat) {
            return object(
                // "income", 0, // Names a wrong income at once, not at the next payday.
                // "quilt", nine strings of nine, // Checks sewing. "." is empty.
                "time", time[seat], // Required.
                "buttons", buttons[seat] // Required.
            );
        }

        Object state() {
            return object(
                // "scores", null, "winner", null, // Check scoring and ties. null until the end.
                // "tile", null, // Checks the 7x7 tile: its holder.
                // "circle", List.of(), // Checks the neutral token: the patches left, from just after it. `deal` needs it.
                // "leather", List.of(), "leather_due", false, // Name leather faults exactly: the spaces left; sew one now.
                "turn", turn, // Required: 0, 1, or null once the game is over.
                "players", List.of(player(0), player(1))
            );
        }
    }

    /**
     * `action` is advance, buy or leather. Use whichever of the other parts your engine takes: patch or offer (its
     * place in the circle), and cells ({row, column}) or row, column, flip and turns. All count from 0. Mirror left
     * to right if `flip`, then turn clockwise; row and column are the top left of the box round it. An illegal move
     * may have null for a part, such as `turns` for cells of another shape: refuse that one.
     */
    record Move(String action, Integer patch, Integer offer, List<int[]> cells, Integer row, Integer column,
                boolean flip, Integer turns) {}

    /**
     * The fields are as in Game.state. No leather is due. On a shared space the player to move is on top, and one on
     * space 53 got there first.
     */
    record Position(int turn, List<Integer> circle, List<Integer> leather, Integer tile, List<Seat> players) {}

    /** Take `quilt` and `income`, or else sew the `pieces`. */
    record Seat(int time, int buttons, int income, List<String> quilt, List<Move> pieces) {}

    // ---- The loop. It needs no change. ----

    static class Illegal extends Exception {
        private static final long serialVersionUID = 1;

        Illegal(String why) {
            super(why);
        }
    }

    static Map<Object, Object> object(Object... keysAndValues) {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) map.put(keysAndValues[i], keysAndValues[i + 1]);
        return map;
    }

    static String json(Object value) {
        if (value instanceof String text) return "\"" + text.replace('"', '\'').replace('\\', '/').replace('\n', ' ') + "\"";
        if (value instanceof Collection<?> items) return items.stream().map(Adapter::json).collect(Collectors.joining(",", "[", "]"));
        if (value instanceof int[] numbers) return java.util.Arrays.toString(numbers);
        if (!(value instanceof Map<?, ?> map)) return String.valueOf(value);
        return map.entrySet().stream().map(e -> json(e.getKey()) + ":" + json(e.getValue())).collect(Collectors.joining(",", "{", "}"));
    }

    /** Stands in for a JSON library: the text of each item of an array, or of each key and value of an object. */
    static List<String> members(String whole) {
        List<String> found = new ArrayList<>();
        boolean quoted = false;
        for (int i = 1, start = 1, depth = 1; depth > 0; i++) {
            char mark = whole.charAt(i);
            if (mark == '\\') i++;
            if (mark == '"') quoted = !quoted;
            if (quoted) continue;
            if (mark == '[' || mark == '{') depth++;
            if (mark == ']' || mark == '}') depth--;
            if (depth == 0 || (depth == 1 && (mark == ',' || mark == ':'))) {
                String member = whole.substring(start, i).strip();
                if (!member.isEmpty()) found.add(member.startsWith("\"") ? member.substring(1, member.length() - 1) : member);
                start = i + 1;
            }
        }
        return found;
    }

    static Map<String, String> fields(String object) {
        Map<String, String> found = new LinkedHashMap<>();
        for (var members = members(object).iterator(); members.hasNext(); ) found.put(members.next(), members.next());
        return found;
    }

    static Integer number(String text) {
        return text == null || text.equals("null") ? null : Integer.valueOf(text);
    }

    static List<Integer> numbers(String array) {
        return members(array).stream().map(Integer::valueOf).collect(Collectors.toList());
    }

    static Move move(Map<String, String> parts) {
        List<int[]> cells = new ArrayList<>();
        for (String cell : members(parts.getOrDefault("cells", "[]"))) cells.add(numbers(cell).stream().mapToInt(n -> n).toArray());
        return new Move(parts.get("action"), number(parts.get("patch")), number(parts.get("offer")), cells, number(parts.get("row")),
                        number(parts.get("column")), "true".equals(parts.get("flip")), number(parts.get("turns")));
    }

    static Seat seat(Map<String, String> player) {
        List<Move> pieces = members(player.get("pieces")).stream().map(piece -> move(fields(piece))).toList();
        return new Seat(number(player.get("time")), number(player.get("buttons")), number(player.get("income")),
                        members(player.get("quilt")), pieces);
    }

    static Position position(Map<String, String> state) {
        List<Seat> players = members(state.get("players")).stream().map(player -> seat(fields(player))).toList();
        return new Position(number(state.get("turn")), numbers(state.get("circle")), numbers(state.get("leather")),
                            number(state.get("tile")), players);
    }

    public static void main(String[] arguments) throws IOException {
        // Standard output is for replies alone, so whatever the engine prints goes to standard error.
        PrintStream replies = System.out;
        System.setOut(System.err);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Game game = null;
        for (String line; (line = input.readLine()) != null; ) {
            Map<String, String> request = fields(line);
            Object reply = null;
            try {
                switch (request.get("cmd")) {
                    case "hello" -> reply = object("protocol", 1, "name", "my engine", "features", FEATURES, "patches", patches());
                    case "moves" -> reply = object("moves", game.moves());
                    case "play" -> game.play(move(request));
                    case "undo" -> game.undo();
                    case "load" -> game = Game.load(position(fields(request.get("state"))));
                    default -> game = new Game(request.containsKey("circle") ? numbers(request.get("circle")) : null);
                }
            } catch (Illegal why) {
                reply = object("illegal", String.valueOf(why.getMessage()));
            }
            replies.println(json(reply == null ? object("state", game.state()) : reply));
            replies.flush();
        }
        // A thread or a window of the engine's would keep Java running.
        System.exit(0);
    }
}
