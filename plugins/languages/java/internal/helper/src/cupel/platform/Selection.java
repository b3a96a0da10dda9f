package cupel.platform;

import cupel.runtime.Json;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** Picks tests by the build's filters and by cupel's, and names them. A test is a method, with all its invocations. */
final class Selection {
    private static final String JUPITER = "[engine:junit-jupiter]";
    private static final int FEW = 3;
    /** The tests of each class that has been discovered whole, by their unique IDs and in their order. */
    private static final Map<String, Map<String, Test>> DISCOVERED = new HashMap<>();

    private final Json request;
    private final ClassLoader loader;
    private final List<String> classes;
    private final Set<String> wanted;
    private final List<String> unsafe;
    private final List<Pattern> included;
    private final List<Pattern> excluded;
    private final Map<String, Test> byUniqueId = new HashMap<>();

    static final class Test {
        /** The class that the build gave. */
        final String root;
        final String owner;
        final String method;
        final String id;

        Test(String root, String owner, String method) {
            this.root = root;
            this.owner = owner;
            this.method = method;
            id = (owner.equals(root) || owner.startsWith(root + "$") ? "" : root + "/") + owner + "#" + method;
        }
    }

    /** Without any IDs it takes all tests of the classes. */
    Selection(Json request, ClassLoader loader, List<String> classes, List<String> ids) {
        this.request = request;
        this.loader = loader;
        this.classes = classes;
        wanted = new HashSet<>(ids);
        unsafe = request.texts("unsafe");
        included = request.texts("includeTests").stream().map(Pattern::compile).collect(Collectors.toList());
        excluded = request.texts("excludeTests").stream().map(Pattern::compile).collect(Collectors.toList());
    }

    LauncherDiscoveryRequest discovery() {
        LauncherDiscoveryRequestBuilder builder = LauncherDiscoveryRequestBuilder.request().selectors(selectors());
        builder.filters((PostDiscoveryFilter) descriptor -> FilterResult.includedIf(takes(name(descriptor))));
        if (!request.texts("includeTags").isEmpty()) {
            builder.filters(TagFilter.includeTags(request.texts("includeTags")));
        }
        if (!request.texts("excludeTags").isEmpty()) {
            builder.filters(TagFilter.excludeTags(request.texts("excludeTags")));
        }
        if (!request.texts("includeEngines").isEmpty()) {
            builder.filters(EngineFilter.includeEngines(request.texts("includeEngines")));
        }
        if (!request.texts("excludeEngines").isEmpty()) {
            builder.filters(EngineFilter.excludeEngines(request.texts("excludeEngines")));
        }
        for (String parameter : request.texts("parameters")) {
            String[] parts = parameter.split("=", 2);
            builder.configurationParameter(parts[0], parts[1]);
        }
        return builder.build();
    }

    private List<DiscoverySelector> selectors() {
        List<DiscoverySelector> all = new ArrayList<>();
        for (String name : classes) {
            Map<String, Test> known = DISCOVERED.getOrDefault(name, Collections.emptyMap());
            List<String> some = known.keySet().stream().filter(uniqueId -> wanted.contains(known.get(uniqueId).id)).collect(Collectors.toList());
            boolean areFew = some.size() * FEW < known.size();
            if (!some.isEmpty() && some.size() < known.size() && some.stream().allMatch(uniqueId -> isQuickerAlone(uniqueId, known.get(uniqueId), areFew))) {
                some.forEach(uniqueId -> all.add(DiscoverySelectors.selectUniqueId(uniqueId)));
                continue;
            }
            try {
                Class<?> type = Class.forName(name, false, loader);
                if (type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers()) && !type.isAnonymousClass()) {
                    all.add(DiscoverySelectors.selectClass(type));
                }
            } catch (ClassNotFoundException gone) {
                // The build listed it before an edit.
            }
        }
        return all;
    }

    /** To discover all of a large class takes Jupiter longer than to run a few tests. JUnit 4 filters its class anew for each test that is dropped. */
    private static boolean isQuickerAlone(String uniqueId, Test test, boolean amongFew) {
        // The ID of one of JUnit 4's rows may differ from run to run.
        return uniqueId.startsWith(JUPITER) ? amongFew : uniqueId.equals("[engine:junit-vintage]/[runner:" + test.root + "]/[test:" + test.method + "(" + test.root + ")]");
    }

    /** Returns the test that a descriptor is or belongs to, or null for a container of several. */
    private Test name(TestDescriptor descriptor) {
        List<TestDescriptor> chain = new ArrayList<>();
        for (TestDescriptor at = descriptor; at != null; at = at.getParent().orElse(null)) {
            chain.add(0, at);
        }
        String root = null;
        String owner = null;
        for (TestDescriptor at : chain) {
            TestSource source = at.getSource().orElse(null);
            if (source instanceof ClassSource) {
                owner = ((ClassSource) source).getClassName();
                root = root == null ? owner : root;
            } else if (source instanceof MethodSource || at.isTest()) {
                MethodSource method = source instanceof MethodSource ? (MethodSource) source : null;
                // Jupiter's classes are right for an inherited method too. Other engines may have a suite around it.
                if (method != null && (owner == null || !at.getUniqueId().toString().contains(JUPITER))) {
                    owner = method.getClassName();
                }
                owner = owner == null ? "" : owner;
                Test test = new Test(root == null ? owner : root, owner, method == null ? at.getLegacyReportingName() : method.getMethodName());
                byUniqueId.put(at.getUniqueId().toString(), test);
                DISCOVERED.computeIfAbsent(test.root, same -> new LinkedHashMap<>()).putIfAbsent(at.getUniqueId().toString(), test);
                return test;
            }
        }
        return null;
    }

    private boolean takes(Test test) {
        if (test == null) {
            return wanted.isEmpty();
        }
        String simple = test.owner.substring(test.owner.lastIndexOf('.') + 1);
        String full = test.owner + "#" + test.method;
        return (wanted.isEmpty() || wanted.contains(test.id))
                && Arrays.asList(test.id, test.method, test.owner, simple, simple + "#" + test.method).stream().noneMatch(unsafe::contains)
                && (included.isEmpty() || included.stream().anyMatch(pattern -> pattern.matcher(full).matches()))
                && excluded.stream().noneMatch(pattern -> pattern.matcher(full).matches());
    }

    Test byUniqueId(String uniqueId) {
        return byUniqueId.get(uniqueId);
    }

    Test byId(String id) {
        return byUniqueId.values().stream().filter(test -> test.id.equals(id)).findAny().orElse(null);
    }
}
