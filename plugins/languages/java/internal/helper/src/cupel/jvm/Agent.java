package cupel.jvm;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Looks where plain code can't. This package is on the boot class path, so what is opened to it stays closed to the tests. */
public final class Agent {
    private static Instrumentation instrumentation;

    private Agent() {
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static Field open(Field field) throws ReflectiveOperationException {
        try {
            field.setAccessible(true);
        } catch (RuntimeException closed) {
            // Java 8 has no modules, so they go by name.
            Method module = Class.class.getMethod("getModule");
            Class<?> owner = field.getDeclaringClass();
            Instrumentation.class.getMethod("redefineModule", module.getReturnType(), Set.class, Map.class, Map.class, Set.class, Map.class).invoke(
                    instrumentation, module.invoke(owner), Collections.emptySet(), Collections.emptyMap(),
                    Collections.singletonMap(owner.getPackage().getName(), Collections.singleton(module.invoke(Agent.class))), Collections.emptySet(), Collections.emptyMap());
            field.setAccessible(true);
        }
        return field;
    }

    /** Reads a field of an object, or a static one of a class. */
    static Object read(Object owner, String name) throws ReflectiveOperationException {
        for (Class<?> type = owner instanceof Class ? (Class<?>) owner : owner.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return open(field).get(owner);
                }
            }
        }
        throw new NoSuchFieldException(name);
    }
}
