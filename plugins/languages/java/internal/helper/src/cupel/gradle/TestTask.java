package cupel.gradle;

import cupel.build.Recording;
import cupel.runtime.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.internal.tasks.testing.filter.DefaultTestFilter;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junit.JUnitOptions;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.api.tasks.testing.testng.TestNGOptions;

/** Describes one of Gradle's test tasks. */
final class TestTask {
    private final Test test;
    private final List<String> classPath;

    TestTask(Test test, Recorder recorder) {
        this.test = test;
        classPath = recorder.path(test.getClasspath());
    }

    void record() {
        List<String> classes = new ArrayList<>();
        test.getCandidateClassFiles().visit(file -> {
            if (file.getName().endsWith(".class") && !file.getName().endsWith("-info.class")) {
                classes.add(file.getPath().substring(0, file.getPath().length() - ".class".length()).replace('/', '.'));
            }
        });
        Map<String, Object> env = new HashMap<>(test.getEnvironment());
        env.entrySet().removeAll(System.getenv().entrySet());
        Set<String> asked = ((DefaultTestFilter) test.getFilter()).getCommandLineIncludePatterns();
        Json task = new Json().with("module", test.getProject().getProjectDir()).with("name", test.getName().equals("test") ? "" : test.getName())
                .with("dir", test.getWorkingDir()).with("java", test.getJavaLauncher().isPresent() ? test.getJavaLauncher().get().getExecutablePath() : test.getExecutable())
                .with("options", test.getAllJvmArgs()).with("env", env).with("classFolders", test.getTestClassesDirs().getFiles()).with("classes", classes)
                .with("gradleIncludes", asked.isEmpty() ? test.getFilter().getIncludePatterns() : asked).with("gradleExcludes", test.getFilter().getExcludePatterns())
                .with("forksEachClass", test.getForkEvery() == 1)
                .with("usesModulePath", test.getTestClassesDirs().getFiles().stream().anyMatch(folder -> new File(folder, "module-info.class").exists()));
        Recording.add("task", framework(task).with("classPath", classPath));
    }

    /** Adds what the JUnit Platform needs to run the tests that Gradle would. */
    private Json framework(Json task) {
        String platform = versionOf("junit-platform-engine", versionOf("junit-platform-commons", Recording.PLATFORM_VERSION));
        Object options = test.getOptions();
        if (options instanceof JUnitPlatformOptions) {
            JUnitPlatformOptions own = (JUnitPlatformOptions) options;
            task.with("includeTags", own.getIncludeTags()).with("excludeTags", own.getExcludeTags())
                    .with("includeEngines", own.getIncludeEngines()).with("excludeEngines", own.getExcludeEngines());
        } else if (options instanceof TestNGOptions) {
            TestNGOptions own = (TestNGOptions) options;
            task.with("includeTags", own.getIncludeGroups()).with("excludeTags", own.getExcludeGroups()).with("includeEngines", Collections.singletonList("testng"))
                    .with("unsupported", own.getSuiteXmlFiles().isEmpty() ? "" : "TestNG's suite files");
            need(Recording.TESTNG);
        } else {
            JUnitOptions own = (JUnitOptions) options;
            task.with("includeTags", own.getIncludeCategories()).with("excludeTags", own.getExcludeCategories()).with("includeEngines", Collections.singletonList("junit-vintage"));
            need(Recording.VINTAGE + Recording.engineVersion(platform));
            // The engine needs 4.12, which runs the tests of every earlier version.
            if (!versionOf("junit", "").matches("4\\.1[2-9].*")) {
                classPath.add(0, resolve("junit:junit:4.13.2"));
                need("org.hamcrest:hamcrest-core:1.3");
            }
        }
        for (String coordinates : Recording.platform(platform)) {
            need(coordinates);
        }
        return task;
    }

    private String versionOf(String artifact, String otherwise) {
        Pattern jar = Pattern.compile(Pattern.quote(artifact) + "-(\\d.*)\\.jar");
        return classPath.stream().map(entry -> jar.matcher(new File(entry).getName())).filter(Matcher::matches).map(name -> name.group(1)).findFirst().orElse(otherwise);
    }

    private void need(String coordinates) {
        if (versionOf(coordinates.split(":")[1], "").isEmpty()) {
            classPath.add(resolve(coordinates));
        }
    }

    private String resolve(String coordinates) {
        Project project = test.getProject();
        Dependency dependency = project.getDependencies().create(coordinates + "@jar");
        return project.getConfigurations().detachedConfiguration(dependency).getSingleFile().getPath();
    }
}
