package cupel.compiler;

/** A range of a file, and the way in which woven code wraps it. */
final class Anchor {
    /** The forms, in the order in which they nest around one range. */
    enum Form {
        /** The statements of a method, or one of a block, with a probe before them. */
        BEFORE,
        /** The body of a loop, which counts a step. */
        LOOP,
        STATEMENT,
        /** A lambda's one expression, which becomes a block. */
        VOID_LAMBDA,
        VALUE_LAMBDA,
        /** An expression in the head of a for loop, which must stay a statement. */
        DROPPED,
        EXPRESSION
    }

    final Form form;
    final int start;
    final int end;
    /** The cast that a constant needs once it is none, as in a byte's initialiser. */
    final String cast;

    Anchor(Form form, int start, int end, String cast) {
        this.form = form;
        this.start = start;
        this.end = end;
        this.cast = cast;
    }

    Anchor(Form form, int start, int end) {
        this(form, start, end, "");
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Anchor && ((Anchor) other).form == form && ((Anchor) other).start == start && ((Anchor) other).end == end;
    }

    @Override
    public int hashCode() {
        return 31 * start + end;
    }
}
