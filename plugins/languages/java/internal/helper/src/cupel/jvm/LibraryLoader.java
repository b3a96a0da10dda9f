package cupel.jvm;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The system class loader of a warm JVM. It has the whole class path, but refuses the project's classes, as its copy
 * would outlive the trial. Most libraries then ask the thread's loader, which is the trial's.
 */
public final class LibraryLoader extends URLClassLoader {
    static final Set<String> REFUSED = ConcurrentHashMap.newKeySet();
    static volatile Set<String> projectClasses = Collections.emptySet();

    private final Resources resources = new Resources();
    private final Set<String> missing = ConcurrentHashMap.newKeySet();

    static {
        registerAsParallelCapable();
    }

    public LibraryLoader(ClassLoader parent) throws MalformedURLException {
        super(new URL[0], parent);
        String classPath = System.clearProperty("cupel.class.path");
        System.setProperty("java.class.path", classPath);
        for (String entry : classPath.split(File.pathSeparator)) {
            appendToClassPathForInstrumentation(entry);
        }
    }

    /** Returns null for a class that no trial has used. */
    static Class<?> loaded(String name) {
        return ((LibraryLoader) getSystemClassLoader()).findLoadedClass(name);
    }

    /** The JVM calls it by this name, to add an agent. */
    void appendToClassPathForInstrumentation(String path) throws MalformedURLException {
        URL url = new File(path).toURI().toURL();
        addURL(url);
        resources.add(new File(path), url);
    }

    @Override
    public URL findResource(String name) {
        List<URL> found = resources.find(name);
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public Enumeration<URL> findResources(String name) {
        return Collections.enumeration(resources.find(name));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (projectClasses.contains(name)) {
            REFUSED.add(name);
            throw new ClassNotFoundException(name);
        }
        if (missing.contains(name) && findResource(name.replace('.', '/') + ".class") == null) {
            throw new ClassNotFoundException(name);
        }
        try {
            return super.findClass(name);
        } catch (ClassNotFoundException e) {
            missing.add(name);
            throw e;
        }
    }
}
