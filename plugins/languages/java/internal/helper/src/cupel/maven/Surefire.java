package cupel.maven;

import cupel.build.Recording;
import cupel.runtime.Json;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Describes one execution of Surefire. */
final class Surefire {
    private static final String PLATFORM = "org.junit.platform:junit-platform-";
    private static final String JUPITER = "org.junit.jupiter:junit-jupiter-";

    private final MojoExecutionEvent event;
    private final RepositorySystem repositories;
    private final Object mojo;
    private final MavenProject project;
    /** The version of each dependency, by its group, its name and a colon. */
    private final Map<String, String> versions = new HashMap<>();
    private final List<String> classPath = new ArrayList<>();

    Surefire(MojoExecutionEvent event, RepositorySystem repositories) {
        this.event = event;
        this.repositories = repositories;
        mojo = event.getMojo();
        project = event.getProject();
        for (Artifact artifact : project.getArtifacts()) {
            versions.put(artifact.getGroupId() + ":" + artifact.getArtifactId() + ":", artifact.getVersion());
        }
    }

    void record() {
        File testClasses = (File) Mojos.call(mojo, "getTestClassesDirectory");
        if (Recording.classesIn(testClasses).isEmpty()) {
            return;
        }
        Object path = Mojos.call(mojo, "generateTestClasspath");
        Object converted = Mojos.call(path, "toClasspath");
        classPath.addAll(Mojos.texts(Mojos.call(converted == null ? path : converted, "getClassPath")));
        String argLine = Mojos.text(mojo, "argLine");
        for (String name : project.getProperties().stringPropertyNames()) {
            argLine = argLine.replace("@{" + name + "}", project.getProperties().getProperty(name));
        }
        Object jvm = Mojos.call(mojo, "getEffectiveJvm");
        Object id = event.getExecution().getExecutionId();
        Json task = new Json().with("module", project.getBasedir()).with("name", id.equals("default-test") ? "" : id)
                .with("dir", Mojos.text(mojo, "workingDirectory")).with("java", jvm instanceof String ? jvm : Mojos.call(jvm, "getJvmExecutable"))
                .with("argLine", argLine.replace("@{argLine}", "")).with("options", options()).with("env", Mojos.get(mojo, "environmentVariables"))
                .with("classFolders", Collections.singletonList(testClasses)).with("classes", classes()).with("surefireFilter", Mojos.text(mojo, "test"))
                .with("forksEachClass", Mojos.text(mojo, "reuseForks").equals("false") || Mojos.text(mojo, "forkMode").matches("always|pertest"))
                .with("usesModulePath", !Mojos.text(mojo, "useModulePath").equals("false") && isAtLeast("2.21"))
                .with("unsupported", Mojos.texts(Mojos.get(mojo, "suiteXmlFiles")).isEmpty() ? "" : "TestNG's suite files");
        Recording.add("task", framework(task).with("classPath", classPath));
    }

    private boolean isAtLeast(String version) {
        return new ComparableVersion(event.getExecution().getVersion()).compareTo(new ComparableVersion(version)) >= 0;
    }

    private List<String> classes() {
        List<String> all = Mojos.texts(Mojos.get(Mojos.call(mojo, "scanForTestClasses", "scanDirectories"), isAtLeast("2.21") ? "classes" : "files"));
        String order = Mojos.text(mojo, "runOrder");
        if (order.endsWith("alphabetical")) {
            all.sort(order.startsWith("reverse") ? Collections.reverseOrder() : null);
        }
        return all;
    }

    private List<String> options() {
        Map<Object, Object> all = new LinkedHashMap<>();
        all.put("basedir", project.getBasedir());
        all.put("localRepository", event.getSession().getLocalRepository().getBasedir());
        Object file = Mojos.call(mojo, "getSystemPropertiesFile");
        if (file != null && ((File) file).isFile()) {
            try (InputStream in = new FileInputStream((File) file)) {
                Properties read = new Properties();
                read.load(in);
                all.putAll(read);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        for (Object more : Arrays.asList(Mojos.get(mojo, "systemProperties"), Mojos.get(mojo, "systemPropertyVariables"), event.getSession().getUserProperties())) {
            if (more != null) {
                all.putAll((Map<?, ?>) more);
            }
        }
        List<String> options = new ArrayList<>(Collections.singletonList(Mojos.text(mojo, "enableAssertions").equals("false") ? "-da" : "-ea"));
        all.forEach((name, value) -> options.add("-D" + name + "=" + (value == null ? "" : value)));
        return options;
    }

    /** Adds what the JUnit Platform needs to run the tests that Surefire would. */
    private Json framework(Json task) {
        List<String> groups = list(Mojos.text(mojo, "groups"));
        List<String> excludedGroups = list(Mojos.text(mojo, "excludedGroups"));
        String platform = versions.getOrDefault(PLATFORM + "engine:", versions.getOrDefault(PLATFORM + "commons:", Recording.PLATFORM_VERSION));
        boolean onPlatform = versions.containsKey(PLATFORM + "commons:") && isAtLeast("2.22");
        boolean hasJUnit4 = versions.containsKey("junit:junit:") || versions.containsKey("junit:junit-dep:");
        if (onPlatform) {
            if (versions.containsKey(JUPITER + "api:") && need(JUPITER + "engine:" + versions.get(JUPITER + "api:")) && hasJUnit4) {
                need(Recording.VINTAGE + Recording.engineVersion(platform));
            }
            task.with("includeEngines", Mojos.texts(Mojos.get(mojo, "includeJUnit5Engines"))).with("excludeEngines", Mojos.texts(Mojos.get(mojo, "excludeJUnit5Engines")));
        } else if (versions.containsKey("org.testng:testng:")) {
            need(Recording.TESTNG);
            task.with("includeEngines", Collections.singletonList("testng"));
        } else {
            need(Recording.VINTAGE + Recording.engineVersion(platform));
            task.with("includeEngines", Collections.singletonList("junit-vintage"));
            // The engine needs 4.12, which runs the tests of every earlier version.
            if (new ComparableVersion(versions.getOrDefault("junit:junit:", "0")).compareTo(new ComparableVersion("4.12")) < 0) {
                classPath.add(0, resolve("junit:junit:4.13.2"));
                need("org.hamcrest:hamcrest-core:1.3");
            }
        }
        Recording.platform(platform).forEach(this::need);
        return task.with("includeTags", groups).with("excludeTags", excludedGroups).with("parameters", parameters());
    }

    private static List<String> list(String commas) {
        return commas.isEmpty() ? Collections.emptyList() : Arrays.asList(commas.split("\\s*,\\s*"));
    }

    private List<String> parameters() {
        Properties given = (Properties) Mojos.get(mojo, "properties");
        Properties read = new Properties();
        try {
            read.load(new StringReader(given == null ? "" : given.getProperty("configurationParameters", "")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> all = new ArrayList<>();
        read.forEach((name, value) -> all.add(name + "=" + value));
        return all;
    }

    /** Adds an artifact unless the project has some version of it, and reports whether it did. */
    private boolean need(String coordinates) {
        return !versions.containsKey(coordinates.substring(0, coordinates.lastIndexOf(':') + 1)) && classPath.add(resolve(coordinates));
    }

    private String resolve(String coordinates) {
        try {
            ArtifactRequest request = new ArtifactRequest(new DefaultArtifact(coordinates), project.getRemoteProjectRepositories(), null);
            return repositories.resolveArtifact(event.getSession().getRepositorySession(), request).getArtifact().getFile().getPath();
        } catch (ArtifactResolutionException e) {
            throw new IllegalStateException("cupel runs the tests on the JUnit Platform, and needs " + coordinates + " for that: " + e.getMessage(), e);
        }
    }
}
