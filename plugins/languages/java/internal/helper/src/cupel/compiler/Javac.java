package cupel.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import cupel.runtime.Json;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** One call of the compiler. */
final class Javac {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    /** A file manager keeps the jars' indexes, and serves one thread. */
    private static final ThreadLocal<Map<Unit, StandardJavaFileManager>> MANAGERS = ThreadLocal.withInitial(HashMap::new);

    final JavacTask task;
    final Trees trees;

    private final DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();

    private Javac(StandardJavaFileManager manager, List<String> options, Iterable<? extends JavaFileObject> files) {
        List<String> all = new ArrayList<>(options);
        all.addAll(Arrays.asList("-Xmaxerrs", "1000000", "-Xmaxwarns", "1000000"));
        task = (JavacTask) COMPILER.getTask(new StringWriter(), manager, diagnostics, all, null, files);
        trees = Trees.instance(task);
    }

    /** Takes files from the disk, with the build's own options. */
    static Javac ofFiles(Unit unit, List<String> files) {
        StandardJavaFileManager manager = COMPILER.getStandardFileManager(null, null, unit.charset);
        return new Javac(manager, unit.options, manager.getJavaFileObjectsFromStrings(files));
    }

    /** Takes texts, by the paths of their files. */
    static Javac ofTexts(Unit unit, List<String> options, Map<String, String> texts) {
        List<JavaFileObject> files = new ArrayList<>();
        texts.forEach((path, text) -> files.add(new SimpleJavaFileObject(new File(path).toURI(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        }));
        // In Java 8 a manager keeps the paths of its first task.
        if (System.getProperty("java.specification.version").equals("1.8")) {
            MANAGERS.remove();
        }
        return new Javac(MANAGERS.get().computeIfAbsent(unit, same -> COMPILER.getStandardFileManager(null, null, unit.charset)), options, files);
    }

    /** Returns the trees by the paths of their files. */
    Map<String, CompilationUnitTree> parse() {
        Map<String, CompilationUnitTree> parsed = new HashMap<>();
        try {
            task.parse().forEach(tree -> parsed.put(path(tree.getSourceFile()), tree));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return parsed;
    }

    void analyze() {
        try {
            task.analyze();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the classes, and returns the errors. */
    List<Problem> compile() {
        task.call();
        return problems(false);
    }

    List<Problem> problems(boolean warnings) {
        return diagnostics.getDiagnostics().stream()
                .filter(said -> said.getKind() == Diagnostic.Kind.ERROR || warnings && said.getKind().name().endsWith("WARNING") && said.getSource() != null)
                .map(Problem::new).collect(Collectors.toList());
    }

    int start(CompilationUnitTree file, Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(file, tree);
    }

    /** Is negative for a tree that the compiler made up. */
    int end(CompilationUnitTree file, Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(file, tree);
    }

    private static String path(JavaFileObject file) {
        return file == null || file.toUri().isOpaque() ? "" : new File(file.toUri()).getPath();
    }

    /** An error or a warning. */
    static final class Problem {
        final String file;
        final int position;
        final String code;
        final String message;
        final boolean isWarning;

        private final long line;

        Problem(Diagnostic<? extends JavaFileObject> said) {
            file = path(said.getSource());
            position = (int) said.getPosition();
            line = said.getLineNumber();
            code = String.valueOf(said.getCode());
            message = said.getMessage(Locale.ROOT);
            isWarning = said.getKind() != Diagnostic.Kind.ERROR;
        }

        Json json() {
            return new Json().with("file", file).with("line", line).with("message", message);
        }
    }
}
