package cupel.compiler;

import cupel.runtime.Json;
import java.util.ArrayList;
import java.util.List;

/** An edit of one file, and what has been decided about it. Offsets count characters. */
final class Mutant {
    final int number;
    final int start;
    final int end;
    final String replacement;

    /** The compiler's message, if it rejects the edit. */
    String error;
    /** Where its switch goes. Without one it is compiled by itself. */
    Anchor anchor;
    /** What shows that a mutant without a switch is reached. Without one it may matter anywhere. */
    Anchor probe;
    /** The name of the constant field whose value it changes. */
    String constant;
    /** Says that both values can be worked out without any effect, and in plain words when they differ. */
    String watch;

    int site;
    int watchSite;
    /** The sites of the methods that name its constant. */
    final List<Integer> users = new ArrayList<>();
    boolean needsBuild;

    Mutant(int number, int start, int end, String replacement) {
        this.number = number;
        this.start = start;
        this.end = end;
        this.replacement = replacement;
    }

    /** Returns a part of the file's text, with the edit made. */
    String within(String text, int from, int to) {
        return text.substring(from, start) + replacement + text.substring(end, to);
    }

    Json json() {
        return new Json().with("number", number).with("error", error).with("switched", anchor != null).with("site", site)
                .with("watch", watchSite).with("condition", watch).with("users", users).with("needsBuild", needsBuild);
    }
}
