package cupel.jvm;

import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Knows what libraries keep from one test to the next. They stay loaded, so a new class loader does not clear that. */
public final class Libraries {
    /** These keep at most caches, and what belongs to the tests' thread. */
    private static final Pattern STATELESS = Pattern.compile("(cupel|java|javax|jdk|sun|com\\.sun|org\\.(w3c|xml)|kotlin|lombok|jakarta\\.annotation"
            + "|junit|org\\.(junit|junitpioneer|opentest4j|apiguardian|testng|hamcrest|assertj|mockito|objenesis|skyscreamer|jspecify|jetbrains|checkerframework)"
            + "|net\\.(jqwik|bytebuddy)|nl\\.jqno|com\\.google\\.(common|gson|errorprone)|com\\.fasterxml|tools\\.jackson|org\\.(json|slf4j|joda)"
            + "|org\\.apache\\.(logging|commons\\.(lang3?|io|text|codec|collections4?|math3?|csv|logging)))\\..*");
    /** These reach beyond the heap, or keep what a test gives them. */
    private static final Pattern STATEFUL = Pattern.compile("java\\.(awt|rmi)\\..*|java\\.sql\\.(Driver.*|Connection)|java\\.util\\.prefs\\..*|java\\.security\\.Security"
            + "|java\\.net\\.(.*Socket.*|.*Handler.*|Authenticator|ProxySelector|http\\..*)|javax\\.(management|naming|net|sql|swing|imageio)\\..*|com\\.sun\\.net\\..*"
            + "|org\\.junit\\.jupiter\\.api\\.extension\\.ExtensionContext\\$Store|org\\.slf4j\\.MDC|org\\.joda\\.time\\.DateTimeUtils");
    /** These keep what they are given in a Spring context's beans. A thread's holders, and clients of other services, do not. */
    private static final Pattern WITHIN_CONTEXT = Pattern.compile("(?!.*(Holder$|\\.client\\.|\\.(rest|web)client\\.))(org\\.springframework\\."
            + "(aop|aot|beans|boot|cache\\.(annotation|concurrent|config|interceptor|support)|cglib|context|core|dao|data\\.(domain|geo|web)|expression|format|hateoas"
            + "|http|mock|orm\\.jpa\\.support|scheduling\\.concurrent|security|test|ui|util|validation|web)"
            + "|jakarta\\.(el|servlet|validation)|org\\.(thymeleaf|hibernate\\.validator|mapstruct))\\..*");
    private static final Map<String, Boolean> KNOWN = new ConcurrentHashMap<>();
    private static final Map<String, Boolean> KNOWN_WITHIN = new ConcurrentHashMap<>();
    /** The static fields that hold an Objenesis, or what has one. It caches by a class's name, and so would make mocks of an earlier trial's. */
    private static final String[] OBJENESIS = {
        "org.mockito.internal.creation.instance.DefaultInstantiatorProvider INSTANCE objenesis", "org.mockito.internal.creation.instance.InstantiatorProvider INSTANCE objenesis",
        "org.mockito.internal.creation.jmock.ClassImposterizer INSTANCE objenesis", "org.objenesis.ObjenesisHelper OBJENESIS_STD",
    };

    private Libraries() {
    }

    /** Reports whether a trial's classes have used only libraries that keep nothing. */
    public static boolean keepNoState(TrialLoader loader) {
        return loader.linked.stream().allMatch(Libraries::keepsNothing);
    }

    private static boolean keepsNothing(String name) {
        return KNOWN.computeIfAbsent(name, same -> STATELESS.matcher(name).matches() && !STATEFUL.matcher(name).matches());
    }

    static boolean keepsToContext(String name) {
        return KNOWN_WITHIN.computeIfAbsent(name, same -> keepsNothing(name) || WITHIN_CONTEXT.matcher(name).matches());
    }

    /** Clears what is known to outlive the tests: the makers of mocks, Spring's cached contexts, and databases in memory. */
    static void clear() throws Exception {
        for (String path : OBJENESIS) {
            String[] names = (path + " cache").split(" ");
            Object found = LibraryLoader.loaded(names[0]);
            for (int i = 1; i < names.length && found != null; i++) {
                found = Agent.read(found, names[i]);
            }
            if (found != null) {
                ((Map<?, ?>) found).clear();
            }
        }
        Contexts.close();
        Class<?> h2 = LibraryLoader.loaded("org.h2.engine.Engine");
        if (h2 != null) {
            Map<?, ?> databases = (Map<?, ?>) Agent.read(h2, "DATABASES");
            for (Object entry : new ArrayList<>(databases.values())) {
                Object database = entry.getClass().getSimpleName().equals("Database") ? entry : Agent.read(entry, "database");
                database.getClass().getMethod("shutdownImmediately").invoke(database);
            }
            databases.clear();
        }
        Class<?> hsqldb = LibraryLoader.loaded("org.hsqldb.DatabaseManager");
        if (hsqldb != null) {
            hsqldb.getMethod("closeDatabases", int.class).invoke(null, 0);
        }
    }
}
