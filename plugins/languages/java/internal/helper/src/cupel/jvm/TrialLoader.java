package cupel.jvm;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Loads the project's classes anew for one trial, so that their static state starts afresh. The libraries stay loaded, and warm. */
public final class TrialLoader extends URLClassLoader {
    /** An ObjectInputStream asks its caller's loader for classes, so these helpers must be loaded with the project. */
    private static final List<String> DESERIALISERS = Arrays.asList("org.springframework.util.SerializationUtils", "org.apache.commons.lang3.SerializationUtils",
            "org.apache.commons.lang3.SerializationUtils$ClassLoaderAwareObjectInputStream", "org.apache.commons.lang.SerializationUtils");

    static {
        registerAsParallelCapable();
    }

    final Queue<Class<?>> defined = new ConcurrentLinkedQueue<>();
    /** The names of the classes outside the project that its own have asked for. */
    final Set<String> linked = ConcurrentHashMap.newKeySet();

    private final Queue<byte[]> classFiles = new ConcurrentLinkedQueue<>();
    private final Set<String> packages = ConcurrentHashMap.newKeySet();
    private final Index index;

    /** The folder of each of the project's classes. */
    public static final class Index {
        private final List<URL> urls = new ArrayList<>();
        private final Map<String, Path> folders = new HashMap<>();
        private final Map<Path, CodeSource> sources = new HashMap<>();

        /** Takes the project's folders, in the order of the class path. */
        public Index(List<String> classFolders) throws IOException {
            for (String name : classFolders) {
                Path folder = Paths.get(name);
                if (!Files.isDirectory(folder)) {
                    continue;
                }
                urls.add(folder.toUri().toURL());
                sources.put(folder, new CodeSource(folder.toUri().toURL(), (Certificate[]) null));
                try (Stream<Path> files = Files.walk(folder)) {
                    files.map(file -> folder.relativize(file).toString().replace(File.separatorChar, '.')).filter(file -> file.endsWith(".class"))
                            .forEach(file -> folders.putIfAbsent(file.substring(0, file.length() - ".class".length()), folder));
                }
            }
            folders.keySet().removeIf(name -> name.startsWith("cupel.runtime.") && !name.equals("cupel.runtime.Switch"));
            LibraryLoader.projectClasses = folders.keySet();
        }
    }

    public TrialLoader(Index index) {
        super(index.urls.toArray(new URL[0]), getSystemClassLoader());
        this.index = index;
        LibraryLoader.REFUSED.clear();
    }

    /** Reports whether a library was refused a class of the project, and went on without it. */
    public boolean wasBypassed() {
        return LibraryLoader.REFUSED.stream().anyMatch(name -> findLoadedClass(name) == null);
    }

    /** Returns the classes outside the project whose members its own may use. Unlike linked, it has none that a framework has only looked for. */
    Stream<String> called() {
        return classFiles.stream().flatMap(ConstantPool::owners).filter(name -> !index.folders.containsKey(name));
    }

    /** Reports whether a class is the project's, or a proxy of one. */
    boolean isOwn(Class<?> type) {
        return index.folders.containsKey(type.getName().split("\\$\\$|\\$MockitoMock", -1)[0]);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Path folder = index.folders.get(name);
        if (folder == null && !DESERIALISERS.contains(name)) {
            Class<?> outside = super.loadClass(name, resolve);
            if (outside.getClassLoader() != this) {
                linked.add(name);
            }
            return outside;
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name, folder);
        }
    }

    private Class<?> define(String name, Path folder) throws ClassNotFoundException {
        try {
            String file = name.replace('.', '/') + ".class";
            byte[] bytes = folder == null ? readFromLibrary(file) : Files.readAllBytes(folder.resolve(file));
            String home = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
            if (!home.isEmpty() && packages.add(home)) {
                declare(home);
            }
            Class<?> type = defineClass(name, bytes, 0, bytes.length, index.sources.get(folder));
            defined.add(type);
            classFiles.add(bytes);
            return type;
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static byte[] readFromLibrary(String file) throws IOException {
        try (InputStream in = getSystemResourceAsStream(file)) {
            if (in == null) {
                throw new FileNotFoundException(file);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            for (int next = in.read(); next >= 0; next = in.read()) {
                bytes.write(next);
            }
            return bytes.toByteArray();
        }
    }

    private void declare(String home) {
        try {
            definePackage(home, null, null, null, null, null, null, null);
        } catch (IllegalArgumentException known) {
            // It is declared already.
        }
    }

    /** The system's class path has the same folders, so each would be found twice. */
    @Override
    public Enumeration<URL> findResources(String name) {
        return Collections.emptyEnumeration();
    }
}
