package cupel.jvm;

import java.io.InputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.locks.LockSupport;

/** The state of the JVM that a trial can change, as it was before the trial. */
public final class Globals {
    private static final PrintStream OUT = System.out;
    private static final PrintStream ERR = System.err;
    private static final InputStream IN = System.in;
    private static final int MOST_THREADS = 200;
    private static final long MOST_METASPACE = 900L << 20;
    private static final long PATIENCE_MILLIS = 200;

    private final TimeZone zone = TimeZone.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale[] locales = {Locale.getDefault(), Locale.getDefault(Locale.Category.DISPLAY), Locale.getDefault(Locale.Category.FORMAT)};
    private final Thread.UncaughtExceptionHandler handler = Thread.getDefaultUncaughtExceptionHandler();
    private final List<Provider> providers = Arrays.asList(Security.getProviders());
    private final Set<Thread> threads = threads();
    private final List<Thread> hooks;

    public Globals() throws ReflectiveOperationException {
        hooks = hooks();
    }

    static long hash() {
        return Objects.hash(System.getProperties(), Locale.getDefault(), Locale.getDefault(Locale.Category.FORMAT), TimeZone.getDefault().getID(),
                System.out == OUT, System.err == ERR, System.in == IN, Thread.currentThread().isInterrupted());
    }

    /** Runs the shutdown hooks that the project's code has added, as the end of the suite would. One may end the process. */
    public void runHooks(TrialLoader loader) throws ReflectiveOperationException, InterruptedException {
        for (Thread hook : hooks()) {
            if (!hooks.contains(hook) && refersTo(hook, loader, 3) && Runtime.getRuntime().removeShutdownHook(hook)) {
                hook.start();
                hook.join();
            }
        }
    }

    /** Reports whether the trial has left threads, which may hold state of their own. */
    public boolean hasNewThreads() {
        return threads().stream().anyMatch(thread -> !threads.contains(thread) && !thread.getName().matches("process reaper.*|ForkJoinPool.commonPool.*|Attach Listener"));
    }

    /** Puts back what it can, and reports whether the JVM is fit for another trial. */
    public boolean restore(TrialLoader loader) {
        try {
            Libraries.clear();
        } catch (Exception | LinkageError e) {
            return false;
        }
        System.setOut(OUT);
        System.setErr(ERR);
        System.setIn(IN);
        System.setProperties(properties);
        Locale.setDefault(locales[0]);
        Locale.setDefault(Locale.Category.DISPLAY, locales[1]);
        Locale.setDefault(Locale.Category.FORMAT, locales[2]);
        TimeZone.setDefault(zone);
        Thread.setDefaultUncaughtExceptionHandler(handler);
        return providers.equals(Arrays.asList(Security.getProviders())) && threadsAreIdle(loader) && hasMemory();
    }

    private static Set<Thread> threads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] all = new Thread[2 * root.activeCount()];
        return new HashSet<>(Arrays.asList(all).subList(0, root.enumerate(all)));
    }

    private static List<Thread> hooks() throws ReflectiveOperationException {
        Class<?> holder = Class.forName("java.lang.ApplicationShutdownHooks");
        List<Thread> all = new ArrayList<>();
        synchronized (holder) {
            ((Map<?, ?>) Agent.read(holder, "hooks")).keySet().forEach(hook -> all.add((Thread) hook));
        }
        return all;
    }

    private static boolean refersTo(Object value, TrialLoader loader, int depth) throws ReflectiveOperationException {
        if (value == null || value instanceof ClassLoader || value instanceof ThreadGroup || value instanceof Class) {
            return false;
        }
        for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getClassLoader() == loader) {
                return true;
            }
            for (Field field : depth == 0 ? new Field[0] : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive() && refersTo(Agent.open(field).get(value), loader, depth - 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A library's thread that waits does no harm. One that works, or is in the project's code, would meet the next trial. */
    private boolean threadsAreIdle(TrialLoader loader) {
        Set<Thread> left = threads();
        if (left.size() > MOST_THREADS) {
            return false;
        }
        left.removeAll(threads);
        Set<String> own = new HashSet<>();
        if (!left.isEmpty()) {
            loader.defined.forEach(type -> own.add(type.getName()));
        }
        long deadline = System.currentTimeMillis() + PATIENCE_MILLIS;
        for (Thread thread : left) {
            while (isBusy(thread, own)) {
                if (System.currentTimeMillis() > deadline) {
                    return false;
                }
                LockSupport.parkNanos(2_000_000);
            }
            if (thread.getContextClassLoader() == loader) {
                thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
            }
        }
        return true;
    }

    private static boolean isBusy(Thread thread, Set<String> own) {
        StackTraceElement[] frames = thread.getStackTrace();
        return frames.length > 0 && thread.getState() == Thread.State.RUNNABLE && !frames[0].isNativeMethod()
                || Arrays.stream(frames).anyMatch(frame -> own.contains(frame.getClassName()));
    }

    /** Libraries keep the classes of earlier trials in their caches. */
    private static boolean hasMemory() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            MemoryUsage kept = pool.getCollectionUsage();
            if (pool.getName().equals("Metaspace") && pool.getUsage().getUsed() > MOST_METASPACE
                    || pool.getName().matches(".*(Tenured|Old).*") && kept != null && kept.getMax() > 0 && kept.getUsed() > kept.getMax() / 2) {
                return false;
            }
        }
        return true;
    }
}
