package cupel.gradle;

import cupel.build.Recording;
import cupel.runtime.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.file.FileCollection;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.bundling.Jar;
import org.gradle.api.tasks.compile.CompileOptions;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;

/** Has Gradle say how it compiles, and how it would run the tests. */
public final class Recorder {
    /** The folders that go into each jar of the build. cupel uses those, so that it has no jar to make. */
    private final Map<File, FileCollection> jars = new HashMap<>();
    private final BiConsumer<Task, Runnable> doLast;

    private Recorder(BiConsumer<Task, Runnable> doLast) {
        this.doLast = doLast;
    }

    /** doLast adds work to a task. It comes from the script, as Gradle takes no action from a class loader that it does not know. */
    public static void record(Gradle gradle, BiConsumer<Task, Runnable> doLast) {
        Recorder recorder = new Recorder(doLast);
        gradle.projectsEvaluated(same -> gradle.getRootProject().getAllprojects().forEach(recorder::watch));
        gradle.getTaskGraph().whenReady(graph -> graph.getAllTasks().stream().filter(Test.class::isInstance).map(Test.class::cast).forEach(test -> {
            test.setActions(new ArrayList<>());
            doLast.accept(test, () -> new TestTask(test, recorder).record());
        }));
    }

    private void watch(Project project) {
        Recording.add("folder", project.getLayout().getBuildDirectory().get().getAsFile());
        // Reports on tests that have not run would fail.
        project.getTasks().withType(Test.class).configureEach(test -> test.setFinalizedBy(Collections.emptyList()));
        SourceSetContainer sets = project.getExtensions().findByType(SourceSetContainer.class);
        for (SourceSet set : sets == null ? Collections.<SourceSet>emptyList() : sets) {
            Task jar = project.getTasks().findByName(set.getJarTaskName());
            if (jar instanceof Jar) {
                jars.put(((Jar) jar).getArchiveFile().get().getAsFile(), set.getOutput());
            }
            JavaCompile compile = (JavaCompile) project.getTasks().getByName(set.getCompileJavaTaskName());
            doLast.accept(compile, () -> Recording.add("compilation", describe(compile, set)));
        }
    }

    List<String> path(FileCollection files) {
        List<String> all = new ArrayList<>();
        for (File file : files) {
            (jars.containsKey(file) ? jars.get(file).getFiles() : Collections.singleton(file)).forEach(entry -> all.add(entry.getPath()));
        }
        return all;
    }

    private Json describe(JavaCompile compile, SourceSet set) {
        CompileOptions options = compile.getOptions();
        File output = compile.getDestinationDirectory().get().getAsFile();
        boolean modular = compile.getModularity().getInferModulePath().get() && compile.getSource().getFiles().stream().anyMatch(file -> file.getName().equals("module-info.java"));
        List<String> arguments = new ArrayList<>(Arrays.asList("-d", output.getPath(), "-sourcepath", "",
                modular ? "--module-path" : "-classpath", String.join(File.pathSeparator, path(compile.getClasspath()))));
        if (options.getRelease().isPresent()) {
            arguments.addAll(Arrays.asList("--release", options.getRelease().get().toString()));
        } else if (!options.getAllCompilerArgs().contains("--release")) {
            arguments.addAll(Arrays.asList("-source", compile.getSourceCompatibility(), "-target", compile.getTargetCompatibility()));
        }
        if (options.getEncoding() != null) {
            arguments.addAll(Arrays.asList("-encoding", options.getEncoding()));
        }
        FileCollection processors = options.getAnnotationProcessorPath();
        arguments.addAll(processors == null || processors.isEmpty() ? Arrays.asList("-proc:none")
                : Arrays.asList("-processorpath", String.join(File.pathSeparator, path(processors)), "-s", options.getGeneratedSourceOutputDirectory().get().toString()));
        arguments.add(options.isDebug() ? "-g" : "-g:none");
        options.getAllCompilerArgs().forEach(arguments::add);
        return new Json().with("arguments", arguments).with("sources", compile.getSource().getFiles()).with("roots", set.getJava().getSrcDirs())
                .with("javaHome", compile.getJavaCompiler().isPresent() ? compile.getJavaCompiler().get().getMetadata().getInstallationPath() : System.getProperty("java.home"))
                .with("isTest", !set.getName().equals(SourceSet.MAIN_SOURCE_SET_NAME)).with("classes", Recording.classesIn(output));
    }
}
