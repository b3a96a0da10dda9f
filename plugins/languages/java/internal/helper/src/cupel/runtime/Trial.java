package cupel.runtime;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Scanner;
import java.util.stream.Collectors;

/** The mutant that is on, and what the woven code has done since. */
public final class Trial {
    /** What a child process writes in the place of a site when its steps run out. */
    public static final int ENDLESS = -1;
    /** Bounds the looks at the stack for a site in a static initialiser's loop. */
    private static final int MOST_LOOKS = 50;

    private static volatile Trial current;

    public final int mutant;
    public final boolean tracing;
    public long steps;
    public volatile boolean endless;
    /** Says that the mutant's code has run. */
    public volatile boolean hit;
    /** Has the sites at which there is something to do. */
    public final boolean[] armed;
    public volatile long stepLimit;

    private final boolean[] recorded;
    private final byte[] looks;
    private final long budget;
    private final BitSet reached = new BitSet();
    private final BitSet initialising = new BitSet();
    /** The file in which a child process reports, or null in the tests' own process. */
    private final String report;
    private volatile int site;

    private Trial(Json request, String report) {
        this.report = report;
        mutant = (int) request.number("mutant");
        site = (int) request.number("site");
        tracing = request.is("trace");
        budget = request.number("stepLimit") > 0 ? request.number("stepLimit") : Long.MAX_VALUE / 2;
        stepLimit = budget;
        recorded = new boolean[(int) request.number("sites") + 1];
        // The first sites are those of the methods' bodies.
        Arrays.fill(recorded, 1, 1 + (int) (tracing ? request.number("sites") : request.is("follow") ? request.number("bodies") : 0), true);
        looks = new byte[recorded.length];
        armed = recorded.clone();
        armed[site] = true;
    }

    public static Trial begin(Json request) {
        current = new Trial(request, null);
        return current;
    }

    /** Finds the trial. A child process may have no environment, so a resource beside this class names the request. */
    public static synchronized Trial current() {
        if (current == null) {
            InputStream board = Trial.class.getResourceAsStream("board");
            try (Scanner lines = new Scanner(board, "UTF-8")) {
                Json request = Json.read(lines.nextLine());
                current = new Trial(request, request.text("children"));
            }
        }
        return current;
    }

    public boolean at(int reachedSite) {
        if (recorded[reachedSite]) {
            note(reachedSite);
        }
        if (reachedSite != site) {
            return false;
        }
        if (!hit) {
            hit = true;
            tell(site);
        }
        return true;
    }

    /** Notes a site, which may be one that a child process has reported. */
    public synchronized void note(int reachedSite) {
        if (reachedSite == ENDLESS) {
            endless = true;
        } else if (tracing && report == null && looks[reachedSite] < MOST_LOOKS && isInitialising()) {
            looks[reachedSite]++;
            initialising.set(reachedSite);
        } else if (!reached.get(reachedSite)) {
            looks[reachedSite] = MOST_LOOKS;
            reached.set(reachedSite);
            armed[reachedSite] = reachedSite == site;
            tell(reachedSite);
        }
    }

    private static boolean isInitialising() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getMethodName().equals("<clinit>")) {
                return true;
            }
        }
        return false;
    }

    private void tell(int what) {
        if (report != null) {
            try (OutputStream out = new FileOutputStream(report, true)) {
                out.write((what + "\n").getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public void overrun() {
        endless = true;
        if (report != null) {
            tell(ENDLESS);
            Runtime.getRuntime().halt(1);
        }
        throw new ThreadStopped();
    }

    /** Adds to an event what has been reached since the last call. */
    public synchronized Json take(Json event) {
        reached.stream().forEach(again -> armed[again] = true);
        return event.with("reached", drain(reached)).with("initialising", drain(initialising));
    }

    private static List<Integer> drain(BitSet sites) {
        List<Integer> all = sites.stream().boxed().collect(Collectors.toCollection(ArrayList::new));
        sites.clear();
        return all;
    }

    /** Switches the mutant off, with a new budget of steps. */
    public void switchOff() {
        site = 0;
        stepLimit = steps + budget;
    }

    /** Stops any loop that a thread of this trial still runs. */
    public void end() {
        site = 0;
        stepLimit = -1;
    }

    private static final class ThreadStopped extends Error {
        private static final long serialVersionUID = 1;

        ThreadStopped() {
            super("a loop passed its count of steps");
        }
    }
}
