package cupel.compiler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** A file with its switches and probes. They are only inserted, so the original code stands once, in its own order. */
final class Woven {
    private static final String SWITCH = "cupel.runtime.Switch.";

    final Source source;
    final String text;

    private final List<Site> sites = new ArrayList<>();
    /** Pairs of offsets in the woven text and in the file, one for the end of each insertion. */
    private final List<int[]> offsets = new ArrayList<>();

    private static final class Site {
        final Anchor anchor;
        final int number;
        final List<Mutant> mutants = new ArrayList<>();
        String close = "";
        int wovenStart;
        int wovenEnd;

        Site(Anchor anchor, int number) {
            this.anchor = anchor;
            this.number = number;
        }
    }

    /** Weaves a file. numbers gives those of new sites. */
    Woven(Source source, IntSupplier numbers) {
        this.source = source;
        Map<Anchor, Site> byAnchor = new LinkedHashMap<>();
        for (Member member : source.members) {
            if (member.body != null) {
                sites.add(new Site(member.body, member.bodySite));
            }
            member.loops.forEach(loop -> sites.add(new Site(loop, 0)));
        }
        for (Mutant mutant : source.mutants) {
            Anchor anchor = mutant.anchor != null ? mutant.anchor : mutant.probe;
            mutant.site = 0;
            mutant.watchSite = 0;
            if (mutant.error == null && anchor != null) {
                Site site = byAnchor.computeIfAbsent(anchor, same -> new Site(anchor, numbers.getAsInt()));
                mutant.site = site.number;
                if (mutant.anchor != null) {
                    site.mutants.add(mutant);
                    mutant.watchSite = mutant.watch == null ? 0 : numbers.getAsInt();
                }
            }
        }
        sites.addAll(byAnchor.values());
        sites.sort(Comparator.comparingInt((Site site) -> site.anchor.start).thenComparingInt(site -> -site.anchor.end).thenComparing(site -> site.anchor.form));
        text = render();
    }

    private String render() {
        StringBuilder out = new StringBuilder();
        List<Site> open = new ArrayList<>();
        offsets.add(new int[] {0, 0});
        for (Site site : sites) {
            closeUpTo(out, open, site.anchor.start);
            site.wovenStart = insert(out, site.anchor.start, opening(site));
            open.add(site);
        }
        closeUpTo(out, open, source.text.length());
        insert(out, source.text.length(), "");
        return out.toString();
    }

    private void closeUpTo(StringBuilder out, List<Site> open, int offset) {
        while (!open.isEmpty() && open.get(open.size() - 1).anchor.end <= offset) {
            Site site = open.remove(open.size() - 1);
            insert(out, site.anchor.end, site.close);
            site.wovenEnd = out.length();
        }
    }

    private int insert(StringBuilder out, int offset, String code) {
        int at = out.append(source.text, offsets.get(offsets.size() - 1)[1], offset).length();
        offsets.add(new int[] {out.append(code).length(), offset});
        return at;
    }

    private String opening(Site site) {
        String at = SWITCH + "at(" + site.number + ")";
        switch (site.anchor.form) {
            case BEFORE:
                return at + ";";
            case LOOP:
                site.close = "}";
                return "{" + SWITCH + "step();";
            case STATEMENT:
                site.close = "}";
                return "{if(" + at + "){" + statements(site, "", "") + "}else ";
            case VOID_LAMBDA:
                site.close = ";}";
                return "{if(" + at + "){" + statements(site, "", ";") + "}else ";
            case VALUE_LAMBDA:
                site.close = ";}";
                return "{if(" + at + "){" + statements(site, "return ", ";") + "}else return ";
            default:
                site.close = site.anchor.cast.isEmpty() ? "))" : ")))";
                return (site.anchor.form == Anchor.Form.DROPPED ? SWITCH + "drop" : site.anchor.cast.isEmpty() ? "" : "(" + site.anchor.cast)
                        + "(" + at + watches(site) + "?" + expressions(site) + ":(";
        }
    }

    private String code(Site site, Mutant mutant) {
        return mutant == null ? source.text.substring(site.anchor.start, site.anchor.end) : mutant.within(source.text, site.anchor.start, site.anchor.end);
    }

    private String statements(Site site, String before, String after) {
        StringBuilder out = new StringBuilder();
        for (Mutant mutant : site.mutants) {
            boolean isLast = mutant == site.mutants.get(site.mutants.size() - 1);
            out.append(isLast ? "" : "if(" + SWITCH + "MUTANT==" + mutant.number + ")").append("{" + before + code(site, mutant) + after + "}").append(isLast ? "" : "else ");
        }
        return out.toString();
    }

    /** A probe has no mutants, and chooses between the same code twice. */
    private String expressions(Site site) {
        StringBuilder out = new StringBuilder();
        Mutant last = site.mutants.isEmpty() ? null : site.mutants.get(site.mutants.size() - 1);
        for (Mutant mutant : site.mutants) {
            out.append(mutant == last ? "" : SWITCH + "MUTANT==" + mutant.number + "?(" + code(site, mutant) + "):");
        }
        return out + "(" + code(site, last) + ")";
    }

    private String watches(Site site) {
        List<String> calls = new ArrayList<>();
        for (Mutant mutant : site.mutants) {
            if (mutant.watchSite > 0) {
                calls.add(SWITCH + "watch(" + mutant.watchSite + ",(" + code(site, mutant) + ")!=(" + code(site, null) + "))");
            }
        }
        return calls.isEmpty() ? "" : "||" + SWITCH + "TRACING&&(" + String.join("|", calls) + ")";
    }

    /** Takes the switch from the fewest mutants that may have caused an error, and reports whether there was anything to take. */
    boolean blame(int position) {
        Site innermost = null;
        for (Site site : sites) {
            if (!site.mutants.isEmpty() && site.wovenStart <= position && position < site.wovenEnd) {
                innermost = site;
            }
        }
        if (innermost != null) {
            innermost.mutants.forEach(mutant -> mutant.anchor = null);
            return true;
        }
        int offset = originalOf(position);
        Member around = source.members.stream().filter(member -> member.start <= offset && offset <= member.end).findAny().orElse(null);
        // What is said of a field or a class is about the code that initialises it.
        List<Member> suspects = new ArrayList<>(source.members);
        suspects.removeIf(member -> around != null && around.name == null ? member != around : member.body != null && !member.isConstructor);
        return unswitch(suspects, mutant -> mutant.anchor.form == Anchor.Form.STATEMENT) || unswitch(suspects, mutant -> true) || strip(suspects);
    }

    private int originalOf(int position) {
        int i = 0;
        while (i + 1 < offsets.size() && offsets.get(i + 1)[0] <= position) {
            i++;
        }
        return Math.min(offsets.get(i)[1] + position - offsets.get(i)[0], offsets.get(Math.min(i + 1, offsets.size() - 1))[1]);
    }

    private boolean unswitch(List<Member> members, Predicate<Mutant> chosen) {
        boolean any = false;
        for (Site site : sites) {
            for (Mutant mutant : site.mutants) {
                // One that another error of this round has taken may be the cause of this one too.
                if (members.stream().anyMatch(member -> member.mutants.contains(mutant)) && (mutant.anchor == null || chosen.test(mutant))) {
                    mutant.anchor = null;
                    any = true;
                }
            }
        }
        return any;
    }

    private static boolean strip(List<Member> members) {
        boolean any = false;
        for (Member member : members) {
            any |= member.body != null || !member.loops.isEmpty() || member.mutants.stream().anyMatch(mutant -> mutant.probe != null);
            member.body = null;
            member.loops.clear();
            member.mutants.forEach(mutant -> mutant.probe = null);
        }
        return any;
    }
}
