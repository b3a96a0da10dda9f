package cupel.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Asks the compiler about many mutants at once. Each gets a copy of its member, with the plain edit made. An error in
 * the copy means that the mutant is not viable, and the copy's types say where a switch would change nothing else.
 * A control copy without an edit shows which members can't be copied. Their mutants are left to be compiled one by one.
 */
final class Screen {
    /** These keep javac checking the flow after an error, and keep each string literal a tree. */
    private static final List<String> OPTIONS = Arrays.asList("-XDshould-stop.ifError=FLOW", "-XDshouldStopPolicyIfError=FLOW", "-XDallowStringFolding=false");
    /** It has an error of flow, which shows that the flow was checked. */
    private static final String CANARY = " Object $cupelCanary = new Object() { void run() { return; int unreachable; } };";

    private final Source source;
    private final Map<Member, List<Mutant>> pending;
    private final TreeMap<Integer, Copy> copies = new TreeMap<>();

    /** Takes some of a file's mutants, by member. */
    Screen(Source source, Map<Member, List<Mutant>> pending) {
        this.source = source;
        this.pending = pending;
    }

    /** A member in the text that is shown, with one mutant or none. */
    static final class Copy {
        final Member member;
        final Mutant mutant;
        /** What turns an offset of the file, before the edit, into one of the text. */
        final int shift;
        final int end;
        final List<Javac.Problem> problems = new ArrayList<>();
        /** The innermost tree of each range of the text. */
        final Map<Long, TreePath> trees = new HashMap<>();

        Copy(Member member, Mutant mutant, int shift, int end) {
            this.member = member;
            this.mutant = mutant;
            this.shift = shift;
            this.end = end;
        }

        static long range(int start, int end) {
            return (long) start << 32 | end;
        }
    }

    /** Screens parts of different files of one unit, in as many rounds as it takes. */
    static void run(Unit unit, List<Screen> all, String scratch) {
        List<String> options = unit.optionsForSome(scratch, Collections.emptyList(), true);
        options.addAll(OPTIONS);
        List<Screen> screens = new ArrayList<>(all);
        while (!screens.isEmpty()) {
            Map<String, String> texts = new HashMap<>();
            screens.forEach(screen -> texts.put(screen.source.path, screen.render()));
            Javac javac = Javac.ofTexts(unit, options, texts);
            Map<String, CompilationUnitTree> roots = javac.parse();
            List<Javac.Problem> unparsed = javac.problems(false);
            if (!unparsed.isEmpty()) {
                screens.removeIf(screen -> !screen.dropUnparsed(unparsed));
                continue;
            }
            javac.analyze();
            List<Javac.Problem> problems = javac.problems(unit.failsOnWarnings());
            screens.removeIf(screen -> !screen.judge(javac, roots.get(screen.source.path), problems));
        }
    }

    private String render() {
        copies.clear();
        List<Member> members = new ArrayList<>(pending.keySet());
        members.sort(Comparator.comparingInt((Member member) -> member.place).thenComparingInt(member -> member.start));
        StringBuilder out = new StringBuilder();
        int done = 0;
        for (Member member : members) {
            if (member.place > done) {
                out.append(source.text, done, member.place);
                out.append(member.isConstantOfEnum ? "" : member.inRecord ? ";static" + CANARY : ";" + CANARY);
                done = member.place;
            }
            add(out, member, null);
            pending.get(member).forEach(mutant -> add(out, member, mutant));
        }
        return out.append(source.text, done, source.text.length()).toString();
    }

    private void add(StringBuilder out, Member member, Mutant mutant) {
        int start = out.length();
        int shift = out.append(member.head(copies.size())).length() - member.from;
        out.append(mutant == null ? source.text.substring(member.from, member.end) : mutant.within(source.text, member.from, member.end));
        copies.put(start, new Copy(member, mutant, shift, out.append(member.tail()).append('\n').length()));
    }

    private Copy copyAt(int position) {
        Map.Entry<Integer, Copy> last = copies.floorEntry(position);
        return last != null && position < last.getValue().end ? last.getValue() : null;
    }

    /** Drops what does not parse, and reports whether another round may help. The parser may lose its way after an error. */
    private boolean dropUnparsed(List<Javac.Problem> errors) {
        for (Javac.Problem error : errors) {
            if (!error.file.equals(source.path)) {
                continue;
            }
            Copy copy = copyAt(error.position);
            if (copy == null) {
                return false;
            } else if (copy.mutant == null) {
                pending.remove(copy.member);
                break;
            }
            reject(copy, error);
            if (!error.code.matches(".*\\.(not\\.stmt|int\\.number\\.too\\.large)")) {
                break;
            }
        }
        return !pending.isEmpty();
    }

    private void reject(Copy copy, Javac.Problem problem) {
        copy.mutant.error = problem.message;
        pending.get(copy.member).remove(copy.mutant);
    }

    /** Decides what it can, and reports whether it needs another round. */
    private boolean judge(Javac javac, CompilationUnitTree root, List<Javac.Problem> problems) {
        boolean flowChecked = pending.keySet().stream().allMatch(member -> member.isConstantOfEnum);
        for (Javac.Problem problem : problems) {
            Copy copy = problem.file.equals(source.path) ? copyAt(problem.position) : null;
            if (copy != null) {
                copy.problems.add(problem);
            }
            flowChecked |= copy == null && problem.file.equals(source.path) && problem.code.endsWith("unreachable.stmt");
        }
        boolean dropped = dropFaulty();
        if (!flowChecked) {
            return dropped && !pending.isEmpty();
        }
        index(javac, root);
        Copy control = null;
        for (Copy copy : copies.values()) {
            if (copy.mutant == null) {
                control = copy;
            } else if (copy.mutant.error == null && pending.containsKey(copy.member)) {
                new Placement(javac, root, source.text, control, copy).decide();
            }
        }
        return false;
    }

    private boolean dropFaulty() {
        boolean dropped = false;
        Set<String> usual = new HashSet<>();
        for (Copy copy : copies.values()) {
            if (copy.mutant == null) {
                usual.clear();
            }
            for (Javac.Problem problem : copy.problems) {
                if (!pending.containsKey(copy.member) || usual.contains(problem.code)) {
                    continue;
                } else if (copy.mutant != null) {
                    reject(copy, problem);
                    dropped = true;
                    break;
                }
                // The copy of an initialiser assigns its final fields a second time.
                if (problem.isWarning || copy.member.isInitialiser && problem.code.endsWith("var.might.already.be.assigned")) {
                    usual.add(problem.code);
                } else {
                    pending.remove(copy.member);
                    dropped = true;
                }
            }
        }
        return dropped;
    }

    private void index(Javac javac, CompilationUnitTree root) {
        new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void nothing) {
                int end = tree == null || tree == root ? -1 : javac.end(root, tree);
                Copy copy = end < 0 ? null : copyAt(end - 1);
                if (copy != null) {
                    copy.trees.put(Copy.range(javac.start(root, tree), end), new TreePath(getCurrentPath(), tree));
                }
                return super.scan(tree, nothing);
            }
        }.scan(new TreePath(root), null);
    }
}
