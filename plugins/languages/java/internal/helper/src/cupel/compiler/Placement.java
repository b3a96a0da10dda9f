package cupel.compiler;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/**
 * Finds the place for one mutant's switch: the smallest expression around the edit that has the same type with it
 * and without, or else the statement. A choice between two values of one type converts nothing and picks no other overload.
 */
final class Placement {
    /** Bounds the text that one switch repeats, since a method may not pass 64 KiB. */
    private static final int LONGEST = 2000;

    private final Javac javac;
    private final Types types;
    private final CompilationUnitTree root;
    private final String text;
    private final Screen.Copy control;
    private final Screen.Copy copy;
    private final Mutant mutant;

    Placement(Javac javac, CompilationUnitTree root, String text, Screen.Copy control, Screen.Copy copy) {
        this.javac = javac;
        this.root = root;
        this.text = text;
        this.control = control;
        this.copy = copy;
        types = new Types(javac);
        mutant = copy.mutant;
    }

    void decide() {
        TreePath edited = control.trees.entrySet().stream()
                .filter(entry -> (entry.getKey() >> 32) - control.shift <= mutant.start && mutant.end <= entry.getKey().intValue() - control.shift)
                .min(Comparator.comparingLong(entry -> entry.getKey().intValue() - (entry.getKey() >> 32))).map(Map.Entry::getValue).orElse(null);
        if (edited == null) {
            return;
        }
        mutant.probe = probe(edited);
        mutant.constant = null;
        TreePath whole = edited;
        while (types.isConstant(whole)) {
            whole = whole.getParentPath();
        }
        if (whole.getLeaf() instanceof VariableTree && types.isConstantVariable(whole)) {
            mutant.constant = types.element(whole).getKind().isField() ? nameOf(whole) : null;
            return;
        }
        for (TreePath at = edited; at != null && end(at) - start(at) <= LONGEST; at = at.getParentPath()) {
            Tree tree = at.getLeaf();
            if (tree instanceof VariableTree || tree instanceof MethodTree || Syntax.isConstructorCall(tree)) {
                break;
            }
            mutant.anchor = tree instanceof ExpressionTree ? expression(at) : tree instanceof StatementTree ? statement(at) : null;
            if (mutant.anchor != null) {
                return;
            }
        }
    }

    private int start(TreePath path) {
        return javac.start(root, path.getLeaf()) - control.shift;
    }

    private int end(TreePath path) {
        return javac.end(root, path.getLeaf()) - control.shift;
    }

    private Anchor anchor(Anchor.Form form, TreePath path) {
        return new Anchor(form, start(path), end(path));
    }

    /** Returns the tree of the mutant's copy that stands for one of the control's, or null. */
    private TreePath mutated(TreePath path) {
        if (start(path) < copy.member.from || start(path) > mutant.start || end(path) < mutant.end) {
            return null;
        }
        String code = mutant.within(text, start(path), end(path));
        int from = start(path) + copy.shift + code.indexOf(code.trim());
        return copy.trees.get(Screen.Copy.range(from, from + code.trim().length()));
    }

    private Anchor expression(TreePath at) {
        TreePath other = mutated(at);
        TreePath around = at.getParentPath();
        Tree parent = around.getLeaf();
        if (other == null || parent instanceof ExpressionStatementTree) {
            return other != null && isInHeadOfLoop(around) && isValue(at) && types.areSame(at, other) ? anchor(Anchor.Form.DROPPED, at) : null;
        }
        boolean same = isValue(at) && isValue(other) && (types.areSame(at, other) || isNullArgument(at, other));
        if (parent instanceof LambdaExpressionTree && (!same || types.isVoidLambda(around) || types.isConstant(at) || types.isConstant(other))) {
            Anchor.Form form = types.isVoidLambda(around) ? Anchor.Form.VOID_LAMBDA : Anchor.Form.VALUE_LAMBDA;
            return types.areSame(around, other.getParentPath()) ? anchor(form, at) : null;
        }
        if (!same || isTarget(at) || Syntax.binds(at.getLeaf()) || Syntax.binds(other.getLeaf())) {
            return null;
        }
        if (types.isConstant(at) || types.isConstant(other)) {
            return constant(at, other);
        }
        noteWatch(at, other);
        return anchor(Anchor.Form.EXPRESSION, at);
    }

    /** A switch makes a constant none. So it takes in all of one, and whatever has its type by that. */
    private Anchor constant(TreePath at, TreePath other) {
        TreePath around = at.getParentPath();
        Tree parent = around.getLeaf();
        boolean isInt = types.kind(at) == TypeKind.INT || types.kind(at) == TypeKind.CHAR;
        if (types.isConstant(around) || parent.getKind().name().matches("CASE|CONSTANT_CASE_LABEL|PARENTHESIZED") && !isCondition(around)
                || isInt && (parent.getKind().name().matches("RETURN|YIELD") || parent instanceof ConditionalExpressionTree && !types.areSame(at, around))) {
            return null;
        }
        TypeMirror target = parent instanceof VariableTree || parent instanceof AssignmentTree ? types.of(around) : null;
        if (parent instanceof NewArrayTree && !((NewArrayTree) parent).getDimensions().contains(at.getLeaf()) && types.kind(around) == TypeKind.ARRAY) {
            target = ((ArrayType) types.of(around)).getComponentType();
        }
        String narrow = String.valueOf(target).replace("java.lang.", "").replace("Character", "char").toLowerCase(Locale.ROOT);
        noteWatch(at, other);
        return new Anchor(Anchor.Form.EXPRESSION, start(at), end(at), isInt && narrow.matches("byte|short|char") ? "(" + narrow + ")" : "");
    }

    private static boolean isCondition(TreePath parenthesized) {
        return parenthesized.getLeaf().getKind() == Tree.Kind.PARENTHESIZED && parenthesized.getParentPath().getLeaf() instanceof StatementTree
                && !parenthesized.getParentPath().getLeaf().getKind().name().matches("VARIABLE|RETURN|YIELD");
    }

    /** Returns a field's own name, which its copy does not have. */
    private String nameOf(TreePath variable) {
        String name = ((VariableTree) variable.getLeaf()).getName().toString();
        return name.startsWith("$cupel") ? control.member.name : name;
    }

    private boolean isValue(TreePath path) {
        Tree tree = path.getLeaf();
        Element element = types.element(path);
        if (tree.getKind().name().matches("IDENTIFIER|MEMBER_SELECT")) {
            return element instanceof VariableElement && !element.getSimpleName().contentEquals("super");
        }
        // The cast around a call of a method handle is part of its signature.
        return !tree.getKind().name().matches("LAMBDA_EXPRESSION|MEMBER_REFERENCE|.*ANNOTATION") && !types.kind(path).name().matches("VOID|NONE|ERROR")
                && !(tree instanceof NewArrayTree && ((NewArrayTree) tree).getType() == null)
                && !(tree instanceof NewClassTree && (((NewClassTree) tree).getClassBody() != null || isConstantOfEnum(path.getParentPath())))
                && !(element instanceof ExecutableElement && element.getEnclosingElement().toString().startsWith("java.lang.invoke."));
    }

    private boolean isConstantOfEnum(TreePath path) {
        return path.getLeaf() instanceof VariableTree && types.element(path).getKind() == ElementKind.ENUM_CONSTANT;
    }

    private boolean isNullArgument(TreePath at, TreePath other) {
        Tree call = at.getParentPath().getLeaf();
        Element callee = call instanceof MethodInvocationTree || call instanceof NewClassTree ? types.element(at.getParentPath()) : null;
        return types.kind(other) == TypeKind.NULL && !types.kind(at).isPrimitive() && callee instanceof ExecutableElement
                && !((ExecutableElement) callee).isVarArgs() && callee.equals(types.element(other.getParentPath()));
    }

    private static boolean isTarget(TreePath path) {
        Tree parent = path.getParentPath().getLeaf();
        return Syntax.isIncrement(parent) || parent instanceof AssignmentTree && ((AssignmentTree) parent).getVariable() == path.getLeaf()
                || parent instanceof CompoundAssignmentTree && ((CompoundAssignmentTree) parent).getVariable() == path.getLeaf();
    }

    private static boolean isInHeadOfLoop(TreePath statement) {
        Tree parent = statement.getParentPath().getLeaf();
        return parent instanceof ForLoopTree && ((ForLoopTree) parent).getStatement() != statement.getLeaf();
    }

    private Anchor statement(TreePath at) {
        Tree tree = at.getLeaf();
        // The variables that such an if declares may live on after it.
        boolean leaks = tree instanceof IfTree && Syntax.binds(((IfTree) tree).getCondition())
                && (((IfTree) tree).getElseStatement() != null || ((IfTree) tree).getCondition().toString().matches("(?s).*!\\(.*"));
        if (leaks || isInHeadOfLoop(at) || at.getParentPath().getLeaf().getKind() == Tree.Kind.LABELED_STATEMENT || start(at) <= copy.member.from
                || tree instanceof BlockTree || tree instanceof CaseTree || tree.getKind().name().equals("YIELD") && !text.startsWith("yield", start(at))) {
            return null;
        }
        return anchor(Anchor.Form.STATEMENT, at);
    }

    /** Finds what must run before the edited code can. */
    private Anchor probe(TreePath edited) {
        for (TreePath at = edited; at.getParentPath() != null && start(at) >= copy.member.from; at = at.getParentPath()) {
            Tree parent = at.getParentPath().getLeaf();
            if (Syntax.isConstructorCall(at.getLeaf())) {
                return firstVariable(new TreePath(at, ((ExpressionStatementTree) at.getLeaf()).getExpression()));
            }
            if (at.getLeaf() instanceof StatementTree && (parent instanceof BlockTree || parent instanceof CaseTree && ((CaseTree) parent).getStatements() != null)) {
                return anchor(Anchor.Form.BEFORE, at);
            }
        }
        return null;
    }

    /** No statement may stand before this() or super(), so an argument is the probe. */
    private Anchor firstVariable(TreePath call) {
        for (Tree argument : ((MethodInvocationTree) call.getLeaf()).getArguments()) {
            TreePath path = new TreePath(call, argument);
            if (argument instanceof IdentifierTree && !types.isConstant(path)) {
                return anchor(Anchor.Form.EXPRESSION, path);
            } else if (!(argument instanceof LiteralTree)) {
                break;
            }
        }
        return null;
    }

    /** Notes a condition that a trace can evaluate both ways. Where only its operator changes, both ways throw alike. */
    private void noteWatch(TreePath at, TreePath other) {
        Tree tree = at.getLeaf();
        boolean onlyOperator = isComparison(tree) && isComparison(other.getLeaf()) && Syntax.operands(tree).toString().equals(Syntax.operands(other.getLeaf()).toString());
        if (types.kind(at) != TypeKind.BOOLEAN || types.isConstant(at) || !types.isPure(at, onlyOperator) || !types.isPure(other, onlyOperator)) {
            return;
        }
        mutant.watch = "";
        if (onlyOperator && tree.getKind().name().replace("_EQUAL", "").equals(other.getLeaf().getKind().name().replace("_EQUAL", ""))) {
            mutant.watch = code(new TreePath(at, ((BinaryTree) tree).getLeftOperand())) + " == " + code(new TreePath(at, ((BinaryTree) tree).getRightOperand()));
        } else if (other.getLeaf() instanceof LiteralTree) {
            mutant.watch = other.getLeaf().toString().equals("false") ? code(at) : "!(" + code(at) + ")";
        }
    }

    private static boolean isComparison(Tree tree) {
        return tree.getKind().name().matches("(LESS|GREATER)_THAN.*|(NOT_)?EQUAL_TO");
    }

    private String code(TreePath path) {
        return text.substring(start(path), end(path)).replaceAll("\\s*\n\\s*", " ");
    }
}
