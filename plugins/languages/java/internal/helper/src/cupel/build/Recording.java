package cupel.build;

import cupel.runtime.Json;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** What a build tells cupel: one line for each call of javac, each test task and each module's folder. */
public final class Recording {
    /** These versions serve a project that has no JUnit Platform of its own. They run on Java 8. */
    public static final String PLATFORM_VERSION = "1.14.5";
    public static final String VINTAGE = "org.junit.vintage:junit-vintage-engine:";
    public static final String TESTNG = "org.junit.support:testng-engine:1.0.6";

    private Recording() {
    }

    public static synchronized void add(String kind, Object value) {
        try (OutputStream out = new FileOutputStream(System.getenv("CUPEL_RECORDING"), true)) {
            out.write(new Json().with(kind, value).line());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the artifacts of the platform itself. */
    public static List<String> platform(String version) {
        String part = "org.junit.platform:junit-platform-";
        return Arrays.asList(part + "commons:" + version, part + "engine:" + version, part + "launcher:" + version,
                "org.opentest4j:opentest4j:1.3.0", "org.apiguardian:apiguardian-api:1.1.2");
    }

    /** Returns the version of an engine that goes with one of the platform. */
    public static String engineVersion(String platformVersion) {
        return platformVersion.replaceFirst("^1\\.", "5.");
    }

    /** Returns a checksum for each class in a folder. They show which a compiler made, and whether a later step rewrites them. */
    public static Map<String, Long> classesIn(File folder) {
        Map<String, Long> sums = new TreeMap<>();
        try (Stream<Path> files = folder.isDirectory() ? Files.walk(folder.toPath()) : Stream.empty()) {
            for (Path file : (Iterable<Path>) files.filter(next -> next.toString().endsWith(".class"))::iterator) {
                CRC32 sum = new CRC32();
                sum.update(Files.readAllBytes(file));
                sums.put(file.toString(), sum.getValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sums;
    }
}
