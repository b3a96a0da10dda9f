package cupel.compiler;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreeScanner;
import java.util.Arrays;
import java.util.List;

/** Questions about a tree that need no types. Kinds that Java 8 lacks go by name. */
final class Syntax {
    private Syntax() {
    }

    static boolean isConstructorCall(Tree tree) {
        Tree call = tree instanceof ExpressionStatementTree ? ((ExpressionStatementTree) tree).getExpression() : null;
        return call instanceof MethodInvocationTree && ((MethodInvocationTree) call).getMethodSelect().toString().matches("(?s)this|(.*\\.)?super");
    }

    static boolean isIncrement(Tree tree) {
        return tree.getKind().name().endsWith("CREMENT");
    }

    /** Returns the operands of an operator that changes nothing, or null for any other tree. */
    static List<Tree> operands(Tree tree) {
        if (tree instanceof BinaryTree) {
            return Arrays.asList(((BinaryTree) tree).getLeftOperand(), ((BinaryTree) tree).getRightOperand());
        } else if (tree instanceof UnaryTree && !isIncrement(tree)) {
            return Arrays.asList(((UnaryTree) tree).getExpression());
        } else if (tree instanceof ParenthesizedTree) {
            return Arrays.asList(((ParenthesizedTree) tree).getExpression());
        } else if (tree instanceof TypeCastTree) {
            return Arrays.asList(((TypeCastTree) tree).getExpression());
        } else if (tree instanceof ConditionalExpressionTree) {
            ConditionalExpressionTree choice = (ConditionalExpressionTree) tree;
            return Arrays.asList(choice.getCondition(), choice.getTrueExpression(), choice.getFalseExpression());
        }
        return null;
    }

    /** Reports whether a condition declares a variable for the code around it, as "o instanceof Cart cart" does. */
    static boolean binds(Tree tree) {
        if (!(tree instanceof InstanceOfTree)) {
            return tree.getKind().name().matches("CONDITIONAL_(AND|OR)|LOGICAL_COMPLEMENT|PARENTHESIZED") && operands(tree).stream().anyMatch(Syntax::binds);
        }
        boolean[] found = {false};
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree below, Void nothing) {
                found[0] |= below != null && below.getKind().name().equals("BINDING_PATTERN");
                return super.scan(below, nothing);
            }
        }.scan(tree, null);
        return found[0];
    }
}
