// A starter adapter for patchwork-ref, for Java 17 or later. Check it with:
//   javac Adapter.java && patchwork-ref check -- java -cp . Adapter
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

public class Adapter {
    // Add "moves" once Game.moves lists every legal move, and "rejects" once Game refuses every illegal one.
    static final List<String> FEATURES = List.of();

    /** Throw this before changing anything. */
    static class Illegal extends Exception {
        Illegal(String why) {
            super(why);
        }
    }

    /** Both count from 0 at the top left. */
    record Cell(int row, int column) {
        static Cell read(String word) {
            return new Cell(Integer.parseInt(word.substring(1)) - 1, word.charAt(0) - 'a');
        }
    }

    /** CONNECT YOUR ENGINE HERE. As it stands, this only knows how to advance. */
    static class Game {
        final int[] circle;
        final int[] time = {0, 0};
        final int[] buttons = {5, 5};
        Integer turn = 0;

        Game(int[] circle) {
            this.circle = circle;
        }

        void advance() throws Illegal {
            int end = Math.min(time[1 - turn] + 1, 53);
            buttons[turn] += end - time[turn];
            time[turn] = end;
            turn = time[1 - turn] == 53 ? null : Integer.valueOf(1 - turn);
        }

        void buy(int patch, List<Cell> cells) throws Illegal {
            throw new Illegal("connect Game.buy to your engine");
        }

        void leather(Cell cell) throws Illegal {
            throw new Illegal("connect Game.leather to your engine");
        }

        List<String> moves() {
            return List.of("advance");
        }

        /**
         * These fields are required. Add leather_due, circle, leather, tile, scores and winner, and each
         * player's income and quilt, to have more rules checked.
         */
        String state() {
            return "{\"turn\": " + turn + ", \"players\": [" + player(0) + ", " + player(1) + "]}";
        }

        String player(int seat) {
            return "{\"time\": " + time[seat] + ", \"buttons\": " + buttons[seat] + "}";
        }
    }

    /** Requests are flat and hold no escapes, so this stands in for a JSON library. */
    static String field(String request, String key) {
        Matcher match = Pattern.compile("\"" + key + "\"\\s*:\\s*[\"\\[]([^\"\\]]*)").matcher(request);
        return match.find() ? match.group(1).trim() : "";
    }

    static String quote(String text) {
        return "\"" + text.replaceAll("[\"\\\\\\p{Cntrl}]", " ") + "\"";
    }

    static String list(List<String> items) {
        return items.stream().map(Adapter::quote).collect(Collectors.joining(", ", "[", "]"));
    }

    static String play(Game game, String move) {
        String[] words = move.split(" ");
        try {
            switch (words[0]) {
                case "advance" -> game.advance();
                case "buy" -> game.buy(Integer.parseInt(words[1]), Arrays.stream(words).skip(2).map(Cell::read).toList());
                default -> game.leather(Cell.read(words[1]));
            }
        } catch (Illegal why) {
            return "{\"illegal\": " + quote(why.getMessage()) + "}";
        }
        return "{\"state\": " + game.state() + "}";
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Game game = null;
        for (String request; (request = input.readLine()) != null; ) {
            String reply = switch (field(request, "cmd")) {
                case "hello" -> "{\"protocol\": 1, \"name\": \"my engine\", \"features\": " + list(FEATURES) + "}";
                case "start" -> {
                    String[] ids = field(request, "circle").split("\\s*,\\s*");
                    game = new Game(Arrays.stream(ids).mapToInt(Integer::parseInt).toArray());
                    yield "{\"state\": " + game.state() + "}";
                }
                case "play" -> play(game, field(request, "move"));
                default -> "{\"moves\": " + list(game.moves()) + "}";
            };
            // Standard output is for replies alone. Debug with System.err.
            System.out.println(reply);
            System.out.flush();
        }
    }
}
