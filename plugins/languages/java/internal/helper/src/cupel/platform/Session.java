package cupel.platform;

import cupel.runtime.Json;
import cupel.runtime.Trial;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherFactory;

/** One run of tests on the JUnit Platform. Its events go to a file, where they outlast a process that dies. */
final class Session implements Closeable {
    private final Json request;
    private final ClassLoader loader;
    private final Trial trial;
    private final OutputStream events;
    private Launcher launcher;
    private Listener listener;
    private Selection selection;
    private boolean stopped;

    Session(Json request, ClassLoader loader, Trial trial) throws IOException {
        this.request = request;
        this.loader = loader;
        this.trial = trial;
        events = new FileOutputStream(request.text("events"), true);
    }

    void run(Host host) {
        selection = new Selection(request, loader, request.texts("classes"), request.texts("tests"));
        listener = new Listener(this, request, trial, selection, host);
        try {
            launcher = LauncherFactory.create();
            launcher.execute(selection.discovery(), listener);
        } catch (Stop early) {
            stopped = true;
        } catch (Throwable e) {
            listener.failed(null, e);
        }
        write(listener.finish());
    }

    /** Ends the run after this class. */
    void stop() {
        stopped = true;
    }

    boolean isOver() {
        return stopped || hasFailed() && request.is("failFast");
    }

    boolean hasFailed() {
        return listener.firstFailed != null;
    }

    boolean wasExhausted() {
        return listener.exhausted;
    }

    /** Runs the first test that failed again, now that the mutant is off, and reports whether it passes. */
    boolean recovers() {
        Selection.Test test = selection.byId(listener.firstFailed);
        if (test == null) {
            return false;
        }
        boolean[] passed = {true};
        trial.switchOff();
        Selection one = new Selection(request, loader, Collections.singletonList(test.root), Collections.singletonList(test.id));
        launcher.execute(one.discovery(), new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier finished, TestExecutionResult result) {
                passed[0] &= result.getStatus() != TestExecutionResult.Status.FAILED;
            }
        });
        return passed[0];
    }

    synchronized void write(Json event) {
        try {
            events.write(event.line());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        events.close();
    }

    /** Before JUnit 6 a run can't be cancelled, and this is the one kind of error that the platform lets through. */
    static final class Stop extends OutOfMemoryError {
        private static final long serialVersionUID = 1;
    }
}
