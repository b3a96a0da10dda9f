package cupel.jvm;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows the application contexts that Spring's test framework caches, through one trial. */
public final class Contexts {
    private static final String HOLDER = "org.springframework.test.context.cache.DefaultCacheAwareContextLoaderDelegate";
    /** Has the contexts that the cache has handed out since it was last read. */
    private static final Set<Object> HANDED_OUT = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    private final Map<Object, Integer> numbers = new IdentityHashMap<>();
    private boolean reachOut;

    /** Puts a recorder around the map of Spring's cache, if there is one. */
    public static void watch() {
        try {
            Object cache = Agent.read(Class.forName(HOLDER, true, ClassLoader.getSystemClassLoader()), "defaultContextCache");
            Object map = Agent.read(cache, "contextMap");
            Object recorder = Proxy.newProxyInstance(null, new Class<?>[] {Map.class}, (self, method, args) -> {
                try {
                    Object result = method.invoke(map, args);
                    if (method.getName().matches("get|put.*|compute.*") && ((Map<?, ?>) map).containsKey(args[0]) && !isPausing()) {
                        HANDED_OUT.add(((Map<?, ?>) map).get(args[0]));
                    }
                    return result;
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
            Agent.open(cache.getClass().getDeclaredField("contextMap")).set(cache, recorder);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            // Then no context is seen, and Spring counts as any other library.
        }
    }

    /** Spring 7 looks up the contexts that a test does not use, to pause them. */
    private static boolean isPausing() {
        return Arrays.stream(new Throwable().getStackTrace()).anyMatch(frame -> frame.getClassName().endsWith("ContextCache") && frame.getMethodName().startsWith("pause"));
    }

    /** Returns a number for each context that tests have used since the last call. */
    public List<Integer> takeUsed(TrialLoader loader) {
        List<Integer> used = new ArrayList<>();
        for (Object context : HANDED_OUT.toArray()) {
            numbers.putIfAbsent(context, numbers.size());
            used.add(numbers.get(context));
            reachOut |= reachesOut(context, loader);
        }
        HANDED_OUT.clear();
        return used;
    }

    /** Reports whether tests have used some, and all that their beans and the project's code can keep lies within them. */
    public boolean holdAllState(TrialLoader loader) {
        return !numbers.isEmpty() && !reachOut && loader.called().allMatch(Libraries::keepsToContext);
    }

    private static boolean reachesOut(Object context, TrialLoader loader) {
        try {
            Object factory = context.getClass().getMethod("getBeanFactory").invoke(context);
            Map<?, ?> beans = (Map<?, ?>) Agent.read(factory, "singletonObjects");
            // One without beans has been closed, and may have had any.
            return beans.isEmpty() || beans.values().stream().map(Object::getClass).anyMatch(type -> !loader.isOwn(type) && !Libraries.keepsToContext(type.getName()));
        } catch (ReflectiveOperationException | RuntimeException e) {
            return true;
        }
    }

    /** Closes all, as they hold the classes of a trial that has ended. */
    static void close() throws Exception {
        Class<?> holder = LibraryLoader.loaded(HOLDER);
        if (holder != null) {
            Object cache = Agent.read(holder, "defaultContextCache");
            for (Object context : new ArrayList<>(((Map<?, ?>) Agent.read(cache, "contextMap")).values())) {
                ((AutoCloseable) context).close();
            }
            cache.getClass().getMethod("reset").invoke(cache);
        }
        HANDED_OUT.clear();
    }
}
