import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.*;

/** Takes the keyboard's place. Each time that the engine waits for input, it has dealt with the last move. */
public class ScannerAdapter extends InputStream {
    final BlockingQueue<String> typed = new LinkedBlockingQueue<>();
    final Semaphore idle = new Semaphore(0);
    final ExecutorService engineThread = Executors.newSingleThreadExecutor();
    Future<?> running;
    ConsoleGame game;
    volatile boolean over;

    @Override public int read(byte[] buffer, int offset, int length) {
        idle.release();
        try {
            return new ByteArrayInputStream(typed.take().getBytes()).read(buffer, offset, length);
        } catch (InterruptedException e) {
            throw new CancellationException();
        }
    }

    @Override public int read() {
        throw new UnsupportedOperationException("Scanner reads whole blocks");
    }

    void start(List<Integer> circle) {
        if (running != null) running.cancel(true);
        ConsoleGame fresh = game = new ConsoleGame(circle);
        over = false;
        running = engineThread.submit(() -> {
            try {
                ConsoleGame.keyboard = new Scanner(System.in); // An abandoned game leaves its Scanner unusable.
                fresh.run();
                over = true;
                idle.release();
            } catch (CancellationException abandoned) {
                // The next game has begun.
            } catch (Throwable crash) {
                crash.printStackTrace();
                System.exit(1);
            }
        });
    }

    /** What a player would type for this move. It goes in at once, so the engine waits only when it is done. */
    static String keys(String request) {
        String cells = find("\"move\": \"(?:buy \\d+ |leather )([^\"]*)", request), offer = find("\"offer\": (\\d+)", request);
        return cells == null ? "0\n" : offer == null ? cells + "\n" : Integer.parseInt(offer) + 1 + "\n" + cells + "\n";
    }

    String answer(String request) throws InterruptedException {
        String circle = find("\"circle\": \\[(.*?)]", request);
        if (request.contains("\"hello\"")) return "{\"protocol\": 1, \"name\": \"console game\", \"features\": [\"parts\"]}";
        if (circle != null) start(Arrays.stream(circle.split(", ")).map(Integer::valueOf).toList());
        else typed.add(keys(request));
        idle.acquire();
        var players = Arrays.stream(game.players).map(p -> "{\"time\": " + p.time + ", \"buttons\": " + p.buttons + "}");
        return "{\"state\": {\"turn\": " + (over ? null : game.turn) + ", \"players\": " + players.toList() + "}}";
    }

    static String find(String pattern, String request) {
        Matcher match = Pattern.compile(pattern).matcher(request);
        return match.find() ? match.group(1) : null;
    }

    public static void main(String[] arguments) throws Exception {
        var requests = new BufferedReader(new InputStreamReader(System.in));
        PrintStream replies = System.out;
        var adapter = new ScannerAdapter();
        System.setIn(adapter);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        for (String line; (line = requests.readLine()) != null; replies.flush()) replies.println(adapter.answer(line));
        System.exit(0);
    }
}
