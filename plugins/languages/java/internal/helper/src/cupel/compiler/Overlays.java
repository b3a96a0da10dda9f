package cupel.compiler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compiles a mutant that has no switch, into classes that are laid over the woven ones for its trials. The compiler
 * copies a constant into the classes that use it, so every file that names one is compiled with it, tests too.
 */
final class Overlays {
    /** It matches a declaration that may be a constant's, and captures its declarators. */
    private static final Pattern DECLARATION = Pattern.compile(
            "\\b(?:String|boolean|byte|char|short|int|long|float|double)\\s+([\\w$]+\\s*=(?:[^;\"']++|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+')*+);");
    private static final Pattern DECLARED = Pattern.compile("([\\w$]+)\\s*=(?!=)");

    private final List<Unit> units;
    private final List<Source> woven;
    private final UnaryOperator<String> folders;
    private final Map<String, String> texts = new ConcurrentHashMap<>();

    Overlays(List<Unit> units, List<Source> woven, UnaryOperator<String> folders) {
        this.units = units;
        this.woven = woven;
        this.folders = folders;
    }

    void compile(Source source, Mutant mutant) {
        Set<String> names = new HashSet<>();
        if (mutant.constant != null) {
            names.add(mutant.constant);
        }
        List<String> outputs = new ArrayList<>();
        for (Unit unit : units) {
            if (unit != source.unit && !unit.upstream.contains((long) source.unit.index)) {
                continue;
            }
            Map<String, String> files = users(unit, names, mutant);
            if (unit == source.unit) {
                files.put(source.path, mutant.within(source.text, 0, source.text.length()));
            }
            if (files.isEmpty()) {
                continue;
            }
            mutant.needsBuild |= unit.foreign;
            if (mutant.needsBuild) {
                return;
            }
            String output = folders.apply(mutant.number + "/" + unit.index);
            Javac javac = Javac.ofTexts(unit, unit.optionsForSome(output, outputs, true), files);
            javac.compile();
            for (Javac.Problem problem : javac.problems(unit.failsOnWarnings())) {
                // A warning may come of compiling these files apart, so only the whole build can tell.
                mutant.needsBuild = problem.isWarning;
                mutant.error = problem.isWarning ? null : problem.message;
                return;
            }
            outputs.add(output);
        }
        noteUsers(names, mutant);
    }

    /** Returns the files that name one of some constants, and adds the names of those that they make of them. */
    private Map<String, String> users(Unit unit, Set<String> names, Mutant mutant) {
        Map<String, String> files = new HashMap<>();
        for (int known = 0; known < names.size(); ) {
            known = names.size();
            Pattern mention = mentionOf(names);
            Pattern inAnnotation = Pattern.compile("@[\\w.]+\\s*\\([^;]*?" + mention);
            for (String path : Stream.concat(unit.sources.stream(), unit.generated.stream()).collect(Collectors.toList())) {
                String text = texts.computeIfAbsent(path, same -> new String(Source.read(path), unit.charset));
                if (names.stream().noneMatch(text::contains) || !mention.matcher(text).find()) {
                    continue;
                }
                files.put(path, text);
                // A processor may have copied the value into a source of its own.
                mutant.needsBuild |= !unit.generated.isEmpty() && inAnnotation.matcher(text).find();
                for (Matcher declaration = DECLARATION.matcher(text); declaration.find(); ) {
                    String value = declaration.group(1).substring(declaration.group(1).indexOf('='));
                    if (mention.matcher(value).find() && mayBeConstant(text, declaration.start(), value)) {
                        for (Matcher declared = DECLARED.matcher(declaration.group(1)); declared.find(); ) {
                            names.add(declared.group(1));
                        }
                    }
                }
            }
        }
        return files;
    }

    /** A constant is final or an interface's, and a lone declarator with a call is none. */
    private static boolean mayBeConstant(String text, int start, String value) {
        String code = value.replaceAll("\"(?:[^\"\\\\]++|\\\\.)*+\"|//.*|/\\*(?s:.*?)\\*/", "");
        boolean calls = Pattern.compile("[\\w$]\\s*\\(").matcher(code).find() && code.indexOf('=', 1) < 0;
        return !calls && (text.substring(text.lastIndexOf(';', start) + 1, start).contains("final") || text.contains("interface "));
    }

    private static Pattern mentionOf(Set<String> names) {
        return Pattern.compile("(?<![\\w$])(?:" + names.stream().map(Pattern::quote).collect(Collectors.joining("|")) + ")(?![\\w$])");
    }

    /** Notes the methods whose tests are the likeliest killers. */
    private void noteUsers(Set<String> names, Mutant mutant) {
        Pattern mention = mentionOf(names);
        for (Source source : woven) {
            if (names.stream().anyMatch(source.text::contains)) {
                source.members.stream().filter(member -> member.body != null && mention.matcher(source.text).region(member.from, member.end).find())
                        .forEach(member -> mutant.users.add(member.bodySite));
            }
        }
    }
}
