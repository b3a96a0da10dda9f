package cupel.runtime;

/** What woven code calls. Each trial's class loader has its own copy, so a thread of an earlier trial sees no later mutant. */
public final class Switch {
    private static final Trial TRIAL = Trial.current();
    private static final boolean[] ARMED = TRIAL.armed;

    /** The number of the mutant, which picks among those of one site. */
    public static final int MUTANT = TRIAL.mutant;
    public static final boolean TRACING = TRIAL.tracing;

    private Switch() {
    }

    /** Notes that a site is reached, and reports whether its mutant is on. */
    public static boolean at(int site) {
        return ARMED[site] && TRIAL.at(site);
    }

    /** Reaches a site if a mutant would make a difference here. It is always false. */
    public static boolean watch(int site, boolean differs) {
        return differs && at(site);
    }

    /** Counts a turn of a loop. */
    public static void step() {
        if (++TRIAL.steps > TRIAL.stepLimit) {
            TRIAL.overrun();
        }
    }

    /** Makes a statement of an expression, for the head of a for loop. */
    public static void drop(Object value) {
    }
}
