package cupel.jvm;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells which of the project's static fields each test leaves with another value. */
public final class Assignments {
    private final TrialLoader loader;
    private final Set<Class<?>> known = new HashSet<>();
    private final Map<Field, Object> values = new HashMap<>();

    public Assignments(TrialLoader loader) {
        this.loader = loader;
    }

    /** Returns their names, since the last call. What a class's first test assigns can't be told from its initialiser's work, so both count. */
    public List<String> take() {
        List<String> names = new ArrayList<>();
        try {
            for (Class<?> type : loader.defined) {
                if (!known.contains(type) && Fingerprint.isReadable(type) && known.add(type)) {
                    watch(type);
                }
            }
            for (Map.Entry<Field, Object> last : values.entrySet()) {
                Object now = last.getKey().get(null);
                // The project's own equals must not run.
                if (last.getKey().getType().isPrimitive() ? !now.equals(last.getValue()) : now != last.getValue()) {
                    last.setValue(now);
                    names.add(last.getKey().getName());
                }
            }
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            // A class with a field of a missing type stays out of sight.
        }
        return names;
    }

    private void watch(Class<?> type) throws ReflectiveOperationException {
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers()) && !field.isSynthetic()) {
                values.put(Agent.open(field), null);
            }
        }
    }
}
