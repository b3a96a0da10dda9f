package cupel.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import cupel.runtime.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A file that is woven. */
final class Source {
    final Unit unit;
    final String path;
    final String text;
    final List<Mutant> mutants = new ArrayList<>();
    final List<Member> members = new ArrayList<>();

    private final byte[] bytes;

    Source(Unit unit, Json file) {
        this.unit = unit;
        path = file.text("path");
        bytes = read(path);
        text = new String(bytes, unit.charset);
        for (Json edit : file.list("mutants", Json.class)) {
            String replacement = new String(Base64.getDecoder().decode(edit.text("replacement")), unit.charset);
            mutants.add(new Mutant((int) edit.number("number"), toChars(edit.number("start")), toChars(edit.number("end")), replacement));
        }
    }

    static byte[] read(String path) {
        try {
            return Files.readAllBytes(Paths.get(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int toChars(long offset) {
        return text.length() == bytes.length ? (int) offset : new String(bytes, 0, (int) offset, unit.charset).length();
    }

    int toBytes(int offset) {
        return text.length() == bytes.length ? offset : text.substring(0, offset).getBytes(unit.charset).length;
    }

    /** Finds the members, and gives each its mutants. */
    void outline(Javac javac, CompilationUnitTree root) {
        root.getTypeDecls().stream().filter(ClassTree.class::isInstance).forEach(type -> outline(javac, root, (ClassTree) type));
        for (Member member : members) {
            mutants.stream().filter(mutant -> member.from <= mutant.start && mutant.end <= member.end).forEach(member.mutants::add);
            // Until the screen knows better, any field may be a constant.
            member.mutants.forEach(mutant -> mutant.constant = member.name);
        }
    }

    private void outline(Javac javac, CompilationUnitTree root, ClassTree type) {
        for (Tree tree : type.getMembers()) {
            if (tree instanceof ClassTree) {
                outline(javac, root, (ClassTree) tree);
            } else if (Member.hasCode(tree)) {
                members.add(new Member(javac, root, text, type, tree));
            }
        }
    }
}
