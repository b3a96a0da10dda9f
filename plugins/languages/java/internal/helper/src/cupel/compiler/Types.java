package cupel.compiler;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Questions about trees that the compiler has given types. */
final class Types {
    private final Javac javac;

    Types(Javac javac) {
        this.javac = javac;
    }

    TypeMirror of(TreePath path) {
        return javac.trees.getTypeMirror(path);
    }

    TypeKind kind(TreePath path) {
        TypeMirror type = of(path);
        return type == null ? TypeKind.NONE : type.getKind();
    }

    Element element(TreePath path) {
        return javac.trees.getElement(path);
    }

    /** Compares names, since each copy of a method has type variables of its own. */
    boolean areSame(TreePath one, TreePath other) {
        String name = String.valueOf(of(one));
        return name.equals(String.valueOf(of(other))) && !name.contains("capture#") && !name.contains("<any");
    }

    boolean isConstantVariable(TreePath path) {
        Element element = element(path);
        return element instanceof VariableElement && ((VariableElement) element).getConstantValue() != null;
    }

    boolean isConstant(TreePath path) {
        Tree tree = path.getLeaf();
        if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) {
            return isConstantVariable(path);
        }
        List<Tree> operands = Syntax.operands(tree);
        return tree instanceof LiteralTree && tree.getKind() != Tree.Kind.NULL_LITERAL
                || operands != null && operands.stream().allMatch(operand -> isConstant(new TreePath(path, operand)));
    }

    boolean isVoidLambda(TreePath lambda) {
        Element type = of(lambda) == null ? null : javac.task.getTypes().asElement(of(lambda));
        return type instanceof TypeElement && ElementFilter.methodsIn(javac.task.getElements().getAllMembers((TypeElement) type)).stream()
                .anyMatch(method -> method.getModifiers().contains(Modifier.ABSTRACT) && method.getReturnType().getKind() == TypeKind.VOID);
    }

    /** Reports whether an expression can be evaluated a second time without any effect. Unless it may throw, it must not. */
    boolean isPure(TreePath path, boolean mayThrow) {
        Tree tree = path.getLeaf();
        Element element = element(path);
        if (tree instanceof LiteralTree || isConstant(path) && Syntax.operands(tree) == null) {
            return true;
        } else if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) {
            Tree owner = tree instanceof MemberSelectTree ? ((MemberSelectTree) tree).getExpression() : null;
            // To read a static field may initialise its class.
            return element instanceof VariableElement && !element.getModifiers().contains(Modifier.VOLATILE) && !element.getModifiers().contains(Modifier.STATIC)
                    && (owner == null || owner.toString().equals("this") || mayThrow && isPure(new TreePath(path, owner), true));
        } else if (tree instanceof ArrayAccessTree) {
            ArrayAccessTree access = (ArrayAccessTree) tree;
            return mayThrow && isPure(new TreePath(path, access.getExpression()), true) && isPure(new TreePath(path, access.getIndex()), true);
        } else if (tree instanceof MethodInvocationTree) {
            Tree callee = ((MethodInvocationTree) tree).getMethodSelect();
            return mayThrow && element instanceof ExecutableElement && (element.getEnclosingElement() + "." + element).equals("java.lang.String.length()")
                    && isPure(new TreePath(path, ((MemberSelectTree) callee).getExpression()), true);
        }
        List<Tree> operands = Syntax.operands(tree);
        if (operands == null || !kind(path).isPrimitive() || !mayThrow && tree.getKind().name().matches("DIVIDE|REMAINDER")) {
            return false;
        }
        // An operator may unbox null, unless it compares two references.
        boolean unboxes = !tree.getKind().name().matches("(NOT_)?EQUAL_TO") || operands.stream().anyMatch(operand -> kind(new TreePath(path, operand)).isPrimitive());
        return operands.stream().map(operand -> new TreePath(path, operand))
                .allMatch(operand -> isPure(operand, mayThrow) && (mayThrow || !unboxes || kind(operand).isPrimitive()));
    }
}
