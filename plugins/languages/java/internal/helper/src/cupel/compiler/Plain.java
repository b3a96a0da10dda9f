package cupel.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import cupel.runtime.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Compiles units as the build would. In a lenient one, a method that uses a missing name gets a body
 * that throws, so that it fails alone, and a file that needs more than that is left out.
 */
final class Plain {
    private static final String MISSING = "compiler\\.err\\.(cant\\.resolve|cant\\.apply|doesnt\\.exist|import\\.static\\.not\\.found|"
            + "invalid\\.mref|method\\.does\\.not\\.override|report\\.access|not\\.def\\.public).*";
    private static final int MOST_ROUNDS = 10;

    private final List<Json> leftOut = new ArrayList<>();
    private final Map<String, byte[]> originals = new HashMap<>();

    private Plain() {
    }

    static Json compile(List<Unit> units) throws IOException {
        Plain plain = new Plain();
        for (Unit unit : units) {
            List<Javac.Problem> errors = plain.compile(unit);
            if (!errors.isEmpty()) {
                return new Json().with("errors", errors.stream().limit(20).map(Javac.Problem::json).collect(Collectors.toList()));
            }
        }
        return new Json().with("leftOut", plain.leftOut);
    }

    private List<Javac.Problem> compile(Unit unit) throws IOException {
        List<String> sources = new ArrayList<>(unit.sources);
        List<Javac.Problem> first = sources.isEmpty() ? new ArrayList<>() : Javac.ofFiles(unit, sources).compile();
        if (!unit.lenient || first.stream().noneMatch(error -> error.code.matches(MISSING))) {
            return first;
        }
        try {
            List<Javac.Problem> errors = first;
            for (int round = 0; round < MOST_ROUNDS && !errors.isEmpty(); round++) {
                for (List<Javac.Problem> inFile : errors.stream().collect(Collectors.groupingBy(error -> error.file)).values()) {
                    if (!sources.contains(inFile.get(0).file)) {
                        return first;
                    }
                    mend(unit, sources, inFile);
                }
                errors = sources.isEmpty() ? new ArrayList<>() : Javac.ofFiles(unit, sources).compile();
            }
            return errors.isEmpty() ? errors : first;
        } finally {
            for (Map.Entry<String, byte[]> original : originals.entrySet()) {
                Files.write(Paths.get(original.getKey()), original.getValue());
            }
        }
    }

    private void mend(Unit unit, List<String> sources, List<Javac.Problem> errors) throws IOException {
        String file = errors.get(0).file;
        byte[] bytes = Files.readAllBytes(Paths.get(file));
        originals.putIfAbsent(file, bytes);
        StringBuilder text = new StringBuilder(new String(bytes, unit.charset));
        Javac javac = Javac.ofFiles(unit, Collections.singletonList(file));
        CompilationUnitTree root = javac.parse().get(file);
        List<Tree> parts = new ArrayList<>(root.getImports());
        root.getTypeDecls().forEach(type -> addBodies(type, parts));

        TreeMap<Integer, Runnable> edits = new TreeMap<>();
        for (Javac.Problem error : errors) {
            Tree part = parts.stream().filter(tree -> javac.start(root, tree) <= error.position && error.position < javac.end(root, tree)).findAny().orElse(null);
            if (part == null || text.indexOf("/*cupel*/", javac.start(root, part)) == javac.start(root, part) + 1) {
                leftOut.add(error.json());
                sources.remove(file);
                return;
            }
            int start = javac.start(root, part);
            int end = javac.end(root, part);
            String lines = text.substring(start, end).replaceAll("[^\n]", "");
            String why = error.message.replaceAll("\\s+", " ").replaceAll("[^ -~]|[\"\\\\]", "?");
            String stub = "{/*cupel*/ throw new NoSuchMethodError(\"it does not compile: " + why + "\");" + lines + "}";
            edits.putIfAbsent(start, () -> text.replace(start, end, part.getKind() == Tree.Kind.IMPORT ? lines : stub));
        }
        edits.descendingMap().values().forEach(Runnable::run);
        Files.write(Paths.get(file), text.toString().getBytes(unit.charset));
    }

    private static void addBodies(Tree tree, List<Tree> bodies) {
        if (tree instanceof ClassTree) {
            ((ClassTree) tree).getMembers().forEach(member -> addBodies(member, bodies));
        } else if (tree instanceof MethodTree && ((MethodTree) tree).getBody() != null) {
            bodies.add(((MethodTree) tree).getBody());
        }
    }
}
