package cupel.jqwik;

import cupel.runtime.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.FixedSeedMode;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyAttributes;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Gives every property cupel's seed, for which jqwik has no setting, and notes how it went. */
public final class Seeded implements AroundPropertyHook {
    private static final int USUAL_TRIES = 1000;

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
        if (context.targetMethod().getParameterCount() == 0) {
            return property.execute();
        }
        PropertyAttributes attributes = context.attributes();
        attributes.setSeed(System.getProperty("cupel.seed"));
        attributes.setWhenFixedSeed(FixedSeedMode.ALLOW);
        attributes.setAfterFailure(AfterFailureMode.RANDOM_SEED);
        int least = Integer.getInteger("cupel.examples");
        if (attributes.tries().orElse(USUAL_TRIES) < least) {
            attributes.setTries(least);
        }
        PropertyExecutionResult result = property.execute();
        Json check = new Json().with("test", context.containerClass().getName() + "#" + context.targetMethod().getName()).with("examples", result.countChecks());
        String thrown = result.throwable().map(Throwable::toString).orElse("");
        if (result.falsifiedParameters().isPresent()) {
            check.with("example", Arrays.deepToString(result.falsifiedParameters().get().toArray()).replaceAll("(?s)^\\[(.*)]$", "$1")).with("error", thrown);
        } else if (thrown.contains("exhausted")) {
            check.with("problem", thrown);
        }
        write(check);
        return result;
    }

    private static synchronized void write(Json check) throws IOException {
        try (OutputStream out = new FileOutputStream(System.getProperty("cupel.checks"), true)) {
            out.write(check.line());
        }
    }
}
