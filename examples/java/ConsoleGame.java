import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Scanner;
import java.util.Set;

/** Stands for an engine that is played at the console. It trusts its players, and keeps no score. */
class ConsoleGame {
    static Scanner keyboard = new Scanner(System.in);
    // By the patch's id, which starts at 1.
    static final int[] COST = {0, 2, 1, 2, 3, 2, 3, 3, 4, 4, 6, 7, 1, 2, 2, 3, 5, 5, 7, 10, 10, 0, 1, 1, 2, 3, 4, 7, 7, 8, 10, 1, 2, 5};
    static final int[] TIME = {0, 1, 3, 2, 1, 2, 2, 3, 2, 6, 5, 6, 2, 2, 3, 4, 4, 5, 1, 3, 4, 3, 2, 5, 1, 6, 2, 2, 4, 6, 5, 4, 3, 3};
    static final int[] INCOME = {0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 0, 0, 1, 1, 2, 2, 1, 2, 3, 1, 0, 1, 0, 2, 0, 2, 2, 3, 3, 1, 0, 1};

    static class Player {
        int time = 0, buttons = 5, income = 0;
        final Set<String> quilt = new HashSet<>();
    }

    final Player[] players = {new Player(), new Player()};
    final List<Integer> circle, leather = new ArrayList<>(List.of(20, 26, 32, 44, 50));
    int turn = 0;

    ConsoleGame(List<Integer> circle) {
        this.circle = new ArrayList<>(circle);
    }

    void run() {
        while (players[turn].time < 53) {
            Player me = players[turn], other = players[1 - turn];
            int choice = Integer.parseInt(ask("Buy patch 1, 2 or 3, or 0 to advance?"));
            int end = Math.min(choice == 0 ? other.time + 1 : me.time + buy(me, choice), 53);
            if (choice == 0) me.buttons += end - me.time;
            while (me.time < end) {
                me.time++;
                if (me.time % 6 == 5) me.buttons += me.income;
                if (leather.remove((Integer) me.time) && me.quilt.size() < 81) me.quilt.add(ask("Leather on which cell?"));
            }
            if (me.time > other.time) turn = 1 - turn;
        }
    }

    /** Returns the patch's time. */
    int buy(Player me, int choice) {
        Collections.rotate(circle, 1 - choice);
        int patch = circle.remove(0);
        me.buttons -= COST[patch];
        me.income += INCOME[patch];
        me.quilt.addAll(List.of(ask("On which cells?").split(" ")));
        return TIME[patch];
    }

    static String ask(String prompt) {
        System.out.println(prompt);
        return keyboard.nextLine();
    }
}
