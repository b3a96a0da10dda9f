package cupel.platform;

import cupel.runtime.Json;
import cupel.runtime.Trial;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Writes the events of a run. Each is about some tests: one, those of a class whose fixture is running, or none. */
final class Listener implements TestExecutionListener {
    private static final int LONGEST_MESSAGE = 4000;
    private static final int MOST_FRAMES = 200;

    /** The ID of the first test that failed, "" for a failure outside any, or null. */
    volatile String firstFailed;
    /** Says that the heap or the stack ran out, which may have left a library half way through anything. */
    boolean exhausted;

    private final Session session;
    private final Trial trial;
    private final Selection selection;
    private final Host host;
    private final boolean failFast;
    private final File children;
    private final Deque<TestIdentifier> open = new ArrayDeque<>();
    private TestPlan plan;
    /** Says that the run was stopped within a class. JUnit 4 takes that for the class's failure, and goes on. */
    private boolean ended;
    private long steps;
    private long began;
    private long classBegan;
    private long childrenSize;
    private int childrenLines;

    Listener(Session session, Json request, Trial trial, Selection selection, Host host) {
        this.session = session;
        this.trial = trial;
        this.selection = selection;
        this.host = host;
        failFast = request.is("failFast");
        children = new File(request.text("children"));
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public synchronized void executionStarted(TestIdentifier identifier) {
        if (session.isOver() && identifier.getUniqueId().matches("(?s)\\[engine:junit-(jupiter|vintage).*") && host.needsNoTeardown()) {
            ended = true;
            throw new Session.Stop();
        }
        if (!isWithinTest(identifier)) {
            noteWork();
            classBegan = open.size() == 1 ? System.nanoTime() : classBegan;
            open.push(identifier);
            if (isTest(identifier)) {
                session.write(about(identifier).with("started", true));
                began = System.nanoTime();
            }
        }
    }

    @Override
    public synchronized void executionSkipped(TestIdentifier identifier, String reason) {
        if (!isWithinTest(identifier)) {
            session.write(about(identifier).with("skipped", true));
        }
    }

    @Override
    public synchronized void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
        if (ended) {
            throw new Session.Stop();
        }
        readChildren();
        if (result.getStatus() == TestExecutionResult.Status.FAILED || trial.endless && firstFailed == null) {
            failed(identifier, result.getThrowable().orElseGet(AssertionError::new));
        }
        if (isWithinTest(identifier)) {
            return;
        }
        boolean aborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
        if (isTest(identifier) || aborted) {
            Json event = about(identifier).with(aborted ? "skipped" : "ended", true).with("nanos", isTest(identifier) ? System.nanoTime() - began : 0);
            host.afterTest(event);
            session.write(event);
        }
        noteWork();
        open.remove(identifier);
        if (open.size() == 1) {
            host.afterClass(about(identifier).with("classNanos", System.nanoTime() - classBegan));
            if (session.isOver()) {
                throw new Session.Stop();
            }
        }
    }

    /** Notes a failure. The identifier is null for one of the run as a whole. */
    synchronized void failed(TestIdentifier identifier, Throwable thrown) {
        List<String> ids = idsOf(identifier);
        if (firstFailed == null) {
            firstFailed = ids.isEmpty() ? "" : ids.get(0);
        }
        List<Json> causes = new ArrayList<>();
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = thrown; cause != null && seen.add(cause); cause = cause.getCause()) {
            exhausted |= cause instanceof VirtualMachineError;
            causes.add(describe(cause));
        }
        session.write(new Json().with("tests", ids).with("causes", causes).with("endless", trial.endless));
        if (failFast) {
            // The rest of the class still runs, and must not hang.
            trial.switchOff();
        }
    }

    private static Json describe(Throwable thrown) {
        String message;
        try {
            message = String.valueOf(thrown.getMessage() == null ? "" : thrown.getMessage());
        } catch (RuntimeException | Error mutated) {
            message = "";
        }
        List<Json> frames = new ArrayList<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frames.size() < MOST_FRAMES && !frame.getClassName().matches("(java|jdk|sun|org\\.junit)\\..*")) {
                frames.add(new Json().with("class", frame.getClassName()).with("file", frame.getFileName()).with("line", frame.getLineNumber()));
            }
        }
        return new Json().with("type", thrown.getClass().getName()).with("assertion", thrown instanceof AssertionError)
                .with("message", message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))).with("frames", frames);
    }

    synchronized Json finish() {
        open.clear();
        noteWork();
        return new Json().with("done", true).with("hit", trial.hit || childrenSize > 0);
    }

    /** Puts what has run since the last event down to the innermost test or class that is under way. */
    private void noteWork() {
        if (trial.tracing || open.isEmpty()) {
            readChildren();
        }
        Json event = trial.take(new Json());
        if (!event.list("reached", Integer.class).isEmpty() || !event.list("initialising", Integer.class).isEmpty() || trial.tracing && trial.steps > steps) {
            session.write(event.with("tests", trial.tracing ? idsOf(open.peek()) : null).with("steps", trial.steps - steps));
            steps = trial.steps;
        }
    }

    private void readChildren() {
        if (children.length() == childrenSize) {
            return;
        }
        try {
            childrenSize = children.length();
            List<String> lines = Files.readAllLines(children.toPath());
            lines.subList(childrenLines, lines.size()).forEach(line -> trial.note(Integer.parseInt(line)));
            childrenLines = lines.size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean isTest(TestIdentifier identifier) {
        return selection.byUniqueId(identifier.getUniqueId()) != null;
    }

    private boolean isWithinTest(TestIdentifier identifier) {
        return plan.getParent(identifier).map(parent -> isTest(parent) || isWithinTest(parent)).orElse(false);
    }

    private Json about(TestIdentifier identifier) {
        return new Json().with("tests", idsOf(identifier));
    }

    private List<String> idsOf(TestIdentifier identifier) {
        Set<String> ids = new LinkedHashSet<>();
        if (identifier != null && identifier.getParentId().isPresent()) {
            TestIdentifier outermost = identifier;
            while (isWithinTest(outermost)) {
                outermost = plan.getParent(outermost).get();
            }
            addIds(outermost, ids);
        }
        return new ArrayList<>(ids);
    }

    private void addIds(TestIdentifier identifier, Set<String> ids) {
        if (isTest(identifier)) {
            ids.add(selection.byUniqueId(identifier.getUniqueId()).id);
        } else {
            plan.getChildren(identifier).forEach(child -> addIds(child, ids));
        }
    }
}
