package cupel.compiler;

import cupel.runtime.Json;
import java.io.File;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The sources that the build gives to one call of javac, with its options. */
final class Unit {
    private static final String LOMBOK = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";

    final int index;
    final List<String> sources;
    /** The sources that annotation processors made. */
    final List<String> generated;
    /** The options as the build has them. */
    final List<String> options;
    /** The indexes of the units whose classes it sees. */
    final List<Long> upstream;
    final boolean lenient;
    /** Says that it needs another JDK than this one. */
    final boolean foreign;
    final boolean usesLombok;
    final Charset charset;

    private final List<String> flatOptions;
    private final List<String> classPath;

    Unit(int index, Json unit, String runtime) {
        this.index = index;
        sources = unit.texts("sources");
        generated = unit.texts("generated");
        options = unit.texts("options");
        upstream = unit.list("upstream", Long.class);
        lenient = unit.is("lenient");
        foreign = unit.is("foreign");
        usesLombok = unit.is("usesLombok");
        flatOptions = unit.texts("flatOptions");
        classPath = unit.texts("classPath");
        classPath.add(runtime);
        int encoding = options.lastIndexOf("-encoding");
        charset = encoding < 0 ? Charset.defaultCharset() : Charset.forName(options.get(encoding + 1));
    }

    boolean failsOnWarnings() {
        return options.contains("-Werror");
    }

    /**
     * Returns the options for compiling some files against the classes of the rest, and against some folders before those.
     * Only Lombok runs, as other processors leave sources alone and have written theirs.
     */
    List<String> optionsForSome(String output, List<String> first, boolean lint) {
        List<String> path = new ArrayList<>(first);
        path.addAll(classPath);
        List<String> all = new ArrayList<>(flatOptions);
        if (!lint || !failsOnWarnings()) {
            all.removeIf(option -> option.startsWith("-Xlint") || option.equals("-deprecation"));
            all.add("-nowarn");
        }
        all.addAll(usesLombok ? Arrays.asList("-processor", LOMBOK) : Arrays.asList("-proc:none"));
        all.addAll(Arrays.asList("-d", output, "-classpath", String.join(File.pathSeparator, path), "-sourcepath", "", "-implicit:none"));
        return all;
    }
}
