package cupel.compiler;

import com.sun.source.tree.CompilationUnitTree;
import cupel.runtime.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/** Screens the mutants, compiles those with a switch into one set of classes, and each of the others by itself. */
final class Weaver {
    /** Bounds the characters of copies that javac holds at once. */
    private static final int BATCH = 1_000_000;
    private static final int MOST_ROUNDS = 12;

    private final List<Unit> units;
    private final List<Source> sources = new ArrayList<>();
    private final String output;
    private final ExecutorService threads;
    private int lastSite;

    Weaver(List<Unit> units, Json request) {
        this.units = units;
        output = request.text("output");
        // Lombok keeps what it knows of a compiler in static fields.
        threads = Executors.newFixedThreadPool(units.stream().anyMatch(unit -> unit.usesLombok) ? 1 : (int) request.number("cores"));
        for (Json file : request.list("files", Json.class)) {
            sources.add(new Source(units.get((int) file.number("unit")), file));
        }
    }

    Json weave() {
        Map<Unit, List<Source>> byUnit = sources.stream().collect(Collectors.groupingBy(source -> source.unit, LinkedHashMap::new, Collectors.toList()));
        List<Runnable> batches = new ArrayList<>();
        byUnit.forEach((unit, files) -> {
            outline(unit, files);
            batch(files).forEach(batch -> batches.add(() -> Screen.run(unit, batch, folder("screen"))));
        });
        inParallel(batches);
        sources.forEach(source -> source.members.forEach(member -> member.bodySite = member.body == null ? 0 : ++lastSite));
        int bodySites = lastSite;
        for (Map.Entry<Unit, List<Source>> entry : byUnit.entrySet()) {
            Javac.Problem error = compile(entry.getKey(), entry.getValue());
            if (error != null) {
                return new Json().with("errors", Collections.singletonList(error.json()));
            }
        }
        Overlays overlays = new Overlays(units, sources, this::folder);
        List<Runnable> apart = new ArrayList<>();
        List<Json> bodies = new ArrayList<>();
        for (Source source : sources) {
            source.mutants.stream().filter(mutant -> mutant.error == null && mutant.anchor == null).forEach(mutant -> apart.add(() -> overlays.compile(source, mutant)));
            source.members.stream().filter(member -> member.body != null).forEach(member -> bodies.add(new Json()
                    .with("file", source.path).with("start", source.toBytes(member.body.start)).with("end", source.toBytes(member.end)).with("site", member.bodySite)));
        }
        inParallel(apart);
        return new Json().with("sites", lastSite).with("bodySites", bodySites).with("bodies", bodies)
                .with("mutants", sources.stream().flatMap(source -> source.mutants.stream()).map(Mutant::json).collect(Collectors.toList()));
    }

    private String folder(String name) {
        File folder = new File(output, name);
        folder.mkdirs();
        return folder.getPath();
    }

    private void inParallel(List<Runnable> work) {
        CompletableFuture.allOf(work.stream().map(next -> CompletableFuture.runAsync(next, threads)).toArray(CompletableFuture<?>[]::new)).join();
    }

    private void outline(Unit unit, List<Source> files) {
        Javac javac = Javac.ofTexts(unit, unit.optionsForSome(folder("screen"), Collections.emptyList(), false),
                files.stream().collect(Collectors.toMap(source -> source.path, source -> source.text)));
        Map<String, CompilationUnitTree> roots = javac.parse();
        files.forEach(source -> source.outline(javac, roots.get(source.path)));
    }

    /** Divides the mutants into batches, of which none has a file twice. */
    private static List<List<Screen>> batch(List<Source> files) {
        List<List<Screen>> batches = new ArrayList<>();
        List<Screen> last = new ArrayList<>();
        int size = 0;
        for (Source source : files) {
            Map<Member, List<Mutant>> part = null;
            for (Member member : source.members) {
                for (Mutant mutant : member.mutants) {
                    if (batches.isEmpty() || size > BATCH) {
                        last = new ArrayList<>();
                        batches.add(last);
                        part = null;
                        size = 0;
                    }
                    if (part == null) {
                        part = new HashMap<>();
                        last.add(new Screen(source, part));
                    }
                    part.computeIfAbsent(member, same -> new ArrayList<>()).add(mutant);
                    size += member.end - member.start;
                }
            }
        }
        return batches;
    }

    /** Returns an error that no switch is to blame for, or null. */
    private Javac.Problem compile(Unit unit, List<Source> files) {
        int firstSite = lastSite;
        for (int round = 1; ; round++) {
            lastSite = firstSite;
            Map<String, Woven> woven = new HashMap<>();
            files.forEach(source -> woven.put(source.path, new Woven(source, () -> ++lastSite)));
            List<Javac.Problem> errors = Javac.ofTexts(unit, unit.optionsForSome(folder("woven/" + unit.index), Collections.emptyList(), false),
                    woven.values().stream().collect(Collectors.toMap(file -> file.source.path, file -> file.text))).compile();
            boolean mended = false;
            for (Javac.Problem error : errors) {
                mended |= woven.containsKey(error.file) && woven.get(error.file).blame(error.position);
                // What the parser says after its first error is noise.
                if (error.code.matches("compiler\\.err\\.(expected|illegal\\.start).*")) {
                    break;
                }
            }
            if (errors.isEmpty() || !mended || round == MOST_ROUNDS) {
                return errors.isEmpty() ? null : errors.get(0);
            }
        }
    }
}
