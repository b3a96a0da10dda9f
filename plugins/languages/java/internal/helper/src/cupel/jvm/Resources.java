package cupel.jvm;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Finds resources on a class path, and remembers what its jars have. A framework asks for the same thousands each time that it starts. */
final class Resources {
    private final List<Stretch> stretches = new CopyOnWriteArrayList<>();

    /** Entries that follow each other: all jars, or all folders, into which a test may write. */
    private static final class Stretch extends URLClassLoader {
        private final boolean hasJars;
        private final Map<String, List<URL>> known = new ConcurrentHashMap<>();

        Stretch(boolean hasJars) {
            super(new URL[0], null);
            this.hasJars = hasJars;
        }

        void add(URL entry) {
            addURL(entry);
            known.clear();
        }

        List<URL> find(String name) {
            List<URL> found = known.get(name);
            if (found == null) {
                try {
                    found = Collections.list(findResources(name));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                if (hasJars) {
                    known.put(name, found);
                }
            }
            return found;
        }
    }

    synchronized void add(File entry, URL url) {
        if (stretches.isEmpty() || stretches.get(stretches.size() - 1).hasJars != entry.isFile()) {
            stretches.add(new Stretch(entry.isFile()));
        }
        stretches.get(stretches.size() - 1).add(url);
    }

    List<URL> find(String name) {
        // By text, as a jar's manifest may name another stretch's jar.
        Map<String, URL> all = new LinkedHashMap<>();
        for (Stretch stretch : stretches) {
            for (URL found : stretch.find(name)) {
                all.putIfAbsent(found.toString(), found);
            }
        }
        return new ArrayList<>(all.values());
    }
}
