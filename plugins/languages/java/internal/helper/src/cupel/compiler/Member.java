package cupel.compiler;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;

/** A method, constructor, initialiser, field or enum constant of a named class. It knows how to stand in its class a second time. */
final class Member {
    private static final String COPY = "$cupel";
    /** Bounds the copies of one constructor, which differ in the types of so many further parameters. */
    private static final int BITS = 16;

    /** That of a field, or null. */
    final String name;
    final int start;
    /** Where its code starts. A copy has another head before that. */
    final int from;
    final int end;
    /** Where its copies go. */
    final int place;
    final boolean inRecord;
    final boolean isConstantOfEnum;
    final boolean isInitialiser;
    final boolean isConstructor;
    final List<Mutant> mutants = new ArrayList<>();
    final List<Anchor> loops = new ArrayList<>();

    /** The statements of a method or a constructor, or null. */
    Anchor body;
    int bodySite;

    private final IntFunction<String> head;
    private final String tail;

    Member(Javac javac, CompilationUnitTree root, String text, ClassTree owner, Tree tree) {
        start = javac.start(root, tree);
        inRecord = owner.getKind().name().equals("RECORD");
        isInitialiser = tree instanceof BlockTree;
        isConstructor = tree instanceof MethodTree && ((MethodTree) tree).getReturnType() == null;
        int afterName = tree instanceof VariableTree && owner.getKind() == Tree.Kind.ENUM ? afterConstantsName(javac, root, text, (VariableTree) tree) : -1;
        isConstantOfEnum = afterName >= 0;
        boolean isField = tree instanceof VariableTree && !isConstantOfEnum;
        end = javac.end(root, isField ? ((VariableTree) tree).getInitializer() : tree);
        place = isConstantOfEnum ? end : javac.end(root, owner) - 1;
        name = isField ? ((VariableTree) tree).getName().toString() : null;
        tail = isField ? ";" : "";
        if (isConstantOfEnum) {
            from = afterName;
            head = id -> ", " + COPY + id;
        } else if (isField) {
            VariableTree field = (VariableTree) tree;
            from = javac.start(root, field.getInitializer());
            String modifiers = field.getModifiers().getFlags().stream().map(Modifier::toString).collect(Collectors.joining(" "));
            head = id -> ";" + modifiers + " " + field.getType() + " " + COPY + id + " = ";
        } else if (isInitialiser) {
            from = start;
            head = id -> ";";
        } else {
            MethodTree method = (MethodTree) tree;
            from = javac.start(root, method.getBody());
            head = headOf(javac, root, text, owner, method);
            int first = method.getBody().getStatements().stream().filter(Syntax::isConstructorCall).mapToInt(call -> javac.end(root, call)).findAny().orElse(from + 1);
            body = new Anchor(Anchor.Form.BEFORE, first, end);
        }
        findLoops(javac, root, tree);
    }

    static boolean hasCode(Tree tree) {
        return tree instanceof BlockTree || tree instanceof MethodTree && ((MethodTree) tree).getBody() != null
                || tree instanceof VariableTree && ((VariableTree) tree).getInitializer() != null;
    }

    /** Returns what comes before the code of a copy. Each has its own id. */
    String head(int id) {
        return head.apply(id);
    }

    String tail() {
        return tail;
    }

    /** Is negative for a field of an enum, which starts with its type. */
    private int afterConstantsName(Javac javac, CompilationUnitTree root, String text, VariableTree variable) {
        int afterAnnotations = variable.getModifiers().getAnnotations().stream().mapToInt(annotation -> javac.end(root, annotation)).max().orElse(start);
        Matcher named = Pattern.compile("(?:\\s|//.*|/\\*(?s:.*?)\\*/)*+" + Pattern.quote(variable.getName().toString()) + "(?=\\s*+([({/]|$))").matcher(text);
        return named.region(afterAnnotations, javac.end(root, variable)).lookingAt() ? named.end() : -1;
    }

    private IntFunction<String> headOf(Javac javac, CompilationUnitTree root, String text, ClassTree owner, MethodTree method) {
        StringBuilder signature = new StringBuilder(text.substring(start, from));
        for (AnnotationTree annotation : method.getModifiers().getAnnotations()) {
            if (annotation.getAnnotationType().toString().matches("(.*\\.)?(Override|Builder)")) {
                for (int at = javac.start(root, annotation); at < javac.end(root, annotation); at++) {
                    signature.setCharAt(at - start, ' ');
                }
            }
        }
        Matcher named = Pattern.compile("(?<![\\w$])" + Pattern.quote((isConstructor ? owner.getSimpleName() : method.getName()).toString()) + "\\s*\\(").matcher(signature);
        // A copy must not override one in another file.
        String copy = COPY + Integer.toHexString(root.getSourceFile().getName().hashCode()) + "_";
        if (!named.find(Math.max(javac.end(root, method.getModifiers()) - start, 0))) {
            // The compact constructor of a record can't be there twice, and is much like a method.
            return id -> ";void " + copy + id + "(" + method.getParameters().stream().map(part -> part.getType() + " " + part.getName()).collect(Collectors.joining(",")) + ")";
        }
        String rest = signature.substring(named.end());
        if (!isConstructor) {
            return id -> ";" + signature.substring(0, named.start()) + copy + id + "(" + rest;
        }
        return id -> {
            List<String> parameters = new ArrayList<>();
            for (int bit = 0; bit < BITS; bit++) {
                parameters.add(((id >> bit & 1) == 0 ? "int " : "long ") + COPY + bit);
            }
            return ";" + signature.substring(0, named.end()) + String.join(",", parameters) + (method.getParameters().isEmpty() ? "" : ",") + rest;
        };
    }

    private void findLoops(Javac javac, CompilationUnitTree root, Tree member) {
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void nothing) {
                Tree turn = tree instanceof WhileLoopTree ? ((WhileLoopTree) tree).getStatement()
                        : tree instanceof DoWhileLoopTree ? ((DoWhileLoopTree) tree).getStatement()
                        : tree instanceof ForLoopTree ? ((ForLoopTree) tree).getStatement()
                        : tree instanceof EnhancedForLoopTree ? ((EnhancedForLoopTree) tree).getStatement() : null;
                if (turn != null) {
                    loops.add(new Anchor(Anchor.Form.LOOP, javac.start(root, turn), javac.end(root, turn)));
                }
                return super.scan(tree, nothing);
            }
        }.scan(member, null);
    }
}
