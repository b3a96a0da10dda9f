package cupel.platform;

import cupel.runtime.Json;

/** What the warm JVM adds to a session. A JVM for one run adds nothing. */
interface Host {
    /** Is called after each test, with the event that says so. */
    default void afterTest(Json event) {
    }

    /** Is called after each of the classes that the build gives, with an event about it. */
    default void afterClass(Json event) {
    }

    /** Reports whether all that the tests have set up so far ends with the trial. */
    default boolean needsNoTeardown() {
        return false;
    }
}
