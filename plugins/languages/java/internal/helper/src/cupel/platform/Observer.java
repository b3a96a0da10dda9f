package cupel.platform;

import cupel.jvm.Assignments;
import cupel.jvm.Contexts;
import cupel.jvm.Fingerprint;
import cupel.jvm.Libraries;
import cupel.jvm.TrialLoader;
import cupel.runtime.Json;
import java.util.List;

/** Looks at the state that one trial's tests leave to each other in the warm JVM. */
final class Observer implements Host {
    final Fingerprint state;
    final Contexts contexts = new Contexts();

    private final Json request;
    private final Session session;
    private final TrialLoader loader;
    private final Assignments assignments;

    Observer(Json request, Session session, TrialLoader loader) {
        this.request = request;
        this.session = session;
        this.loader = loader;
        state = new Fingerprint(loader);
        assignments = new Assignments(loader);
    }

    @Override
    public void afterTest(Json event) {
        if (request.is("trace") && request.texts("tests").isEmpty()) {
            event.with("assigns", assignments.take());
        }
    }

    @Override
    public void afterClass(Json event) {
        List<Integer> used = contexts.takeUsed(loader);
        if (!used.isEmpty()) {
            session.write(event.with("contexts", used));
        }
        if (request.is("probe") && !session.hasFailed()) {
            state.add();
        }
        if (loader.wasBypassed()) {
            session.stop();
        }
    }

    @Override
    public boolean needsNoTeardown() {
        return Libraries.keepNoState(loader);
    }
}
