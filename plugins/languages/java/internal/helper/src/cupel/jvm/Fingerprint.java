package cupel.jvm;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Hashes all that the static fields of one trial's classes hold. Equal state has an equal hash in any trial. */
public final class Fingerprint {
    private static final int MOST_OBJECTS = 200_000;
    private static final int DEEPEST = 500;
    private static final Pattern LOGGER = Pattern.compile("(org\\.slf4j|ch\\.qos\\.logback|org\\.apache\\.(logging|log4j|commons\\.logging)|java\\.util\\.logging)\\..*");
    /** Their order comes of hash codes, which differ from trial to trial. */
    private static final Pattern UNORDERED = Pattern.compile(
            "java\\.util\\.(concurrent\\.Concurrent|Weak|Identity)?Hash(Map|Set|table)|java\\.util\\.ImmutableCollections\\$(Map|Set).*");
    private static final Object UNSAFE;
    private static final Method SHOULD_BE_INITIALIZED;

    static {
        try {
            boolean isOld = System.getProperty("java.specification.version").startsWith("1.");
            Class<?> unsafe = Class.forName(isOld ? "sun.misc.Unsafe" : "jdk.internal.misc.Unsafe");
            UNSAFE = Agent.read(unsafe, "theUnsafe");
            SHOULD_BE_INITIALIZED = unsafe.getMethod("shouldBeInitialized", Class.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final TrialLoader loader;
    private final Map<Class<?>, List<Field>> statics = new HashMap<>();
    private final Map<Class<?>, List<Field>> fields = new HashMap<>();
    private final Map<Object, Long> seen = new IdentityHashMap<>();
    private long history;
    private boolean unknown;

    public Fingerprint(TrialLoader loader) {
        this.loader = loader;
    }

    /** Adds the state as it is now, on the tests' own thread. */
    public void add() {
        try {
            seen.clear();
            long all = Globals.hash();
            for (Class<?> type : loader.defined) {
                if (!unknown && isReadable(type) && !staticsOf(type).isEmpty()) {
                    all += mix(type.getName().hashCode(), ofFields(staticsOf(type), null, 0));
                }
            }
            history = mix(history, all);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            unknown = true;
        }
    }

    /** To read a field of any other class would initialise it. */
    static boolean isReadable(Class<?> type) throws ReflectiveOperationException {
        return !type.getName().startsWith("cupel.runtime.") && !(Boolean) SHOULD_BE_INITIALIZED.invoke(UNSAFE, type);
    }

    /** Returns the hash of all states so far, or "" if one was too large or out of sight. */
    public String value() {
        return unknown ? "" : Long.toHexString(history);
    }

    private static long mix(long hash, long next) {
        long mixed = (hash ^ next + 0x9E3779B97F4A7C15L) * 0xBF58476D1CE4E5B9L;
        return mixed ^ mixed >>> 29;
    }

    private List<Field> staticsOf(Class<?> type) throws ReflectiveOperationException {
        if (!statics.containsKey(type)) {
            statics.put(type, declared(type, true));
        }
        return statics.get(type);
    }

    private List<Field> fieldsOf(Class<?> type) throws ReflectiveOperationException {
        if (!fields.containsKey(type)) {
            List<Field> all = declared(type, false);
            if (type.getSuperclass() != null) {
                all.addAll(fieldsOf(type.getSuperclass()));
            }
            fields.put(type, all);
        }
        return fields.get(type);
    }

    private static List<Field> declared(Class<?> type, boolean isStatic) throws ReflectiveOperationException {
        List<Field> all = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            // An enum keeps its identity's hash code.
            if (Modifier.isStatic(field.getModifiers()) == isStatic && !(isStatic && field.isSynthetic()) && !(type == Enum.class && field.getName().equals("hash"))) {
                all.add(Agent.open(field));
            }
        }
        return all;
    }

    private long ofFields(List<Field> some, Object owner, int depth) throws ReflectiveOperationException {
        long hash = 1;
        for (Field field : some) {
            hash = mix(hash, of(field.get(owner), depth + 1));
        }
        return hash;
    }

    private long of(Object value, int depth) throws ReflectiveOperationException {
        if (value == null) {
            return 0;
        }
        Class<?> type = value.getClass();
        if (value instanceof String || value instanceof Pattern || value instanceof Class || value instanceof java.lang.reflect.Member
                || type.getName().startsWith("java.lang.") && value instanceof Comparable && !(value instanceof Enum)) {
            return value.toString().chars().asLongStream().reduce(type.getName().hashCode(), Fingerprint::mix);
        }
        if (value instanceof ClassLoader || type.getClassLoader() != loader && LOGGER.matcher(type.getName()).matches()) {
            return 1;
        }
        Long known = seen.putIfAbsent(value, 2L);
        if (known != null) {
            return known;
        }
        if (seen.size() > MOST_OBJECTS || depth > DEEPEST || value instanceof Thread) {
            throw new IllegalStateException("there is too much state");
        }
        // The names of lambdas and mocks differ from trial to trial.
        long hash = mix(type.getName().split("\\$\\$Lambda|\\$MockitoMock|\\$Proxy", -1)[0].hashCode(), ofContent(value, depth + 1));
        seen.put(value, hash);
        return hash;
    }

    private long ofContent(Object value, int depth) throws ReflectiveOperationException {
        long hash = 3;
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                Object element = Array.get(value, i);
                hash = mix(hash, value instanceof Object[] ? of(element, depth) : element instanceof Long ? (Long) element : element.hashCode());
            }
        } else if (value instanceof Map && UNORDERED.matcher(value.getClass().getName()).matches()) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                hash += mix(of(entry.getKey(), depth), of(entry.getValue(), depth));
            }
        } else if (value instanceof Set && UNORDERED.matcher(value.getClass().getName()).matches()) {
            for (Object element : (Collection<?>) value) {
                hash += mix(3, of(element, depth));
            }
        } else if (value instanceof Reference) {
            hash = of(((Reference<?>) value).get(), depth);
        } else if (value instanceof ThreadLocal) {
            hash = mix(ofLocal(value, "threadLocals", depth), ofLocal(value, "inheritableThreadLocals", depth));
        } else {
            hash = ofFields(fieldsOf(value.getClass()), value, depth);
        }
        return hash;
    }

    private long ofLocal(Object local, String mapName, int depth) throws ReflectiveOperationException {
        Object map = Agent.read(Thread.currentThread(), mapName);
        for (Object entry : map == null ? new Object[0] : (Object[]) Agent.read(map, "table")) {
            if (entry != null && ((Reference<?>) entry).get() == local) {
                return of(Agent.read(entry, "value"), depth);
            }
        }
        return 0;
    }
}
