package cupel.maven;

import cupel.build.Recording;
import cupel.runtime.Json;
import java.io.File;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.eclipse.aether.RepositorySystem;

/** The extension through which Maven says how it compiles, and how it would run the tests. */
public final class Recorder implements MojoExecutionListener {
    /** Maven sets it. */
    private RepositorySystem repositories;

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) {
        Recording.add("folder", event.getProject().getBuild().getDirectory());
        Object mojo = event.getMojo();
        String plugin = event.getExecution().getArtifactId();
        if (plugin.equals("maven-surefire-plugin") && !Boolean.TRUE.equals(Mojos.call(mojo, "isSkipExecution"))) {
            new Surefire(event, repositories).record();
            Mojos.set(mojo, "skipTests", true);
        } else if (plugin.equals("maven-compiler-plugin") && Mojos.field(mojo, "compilerManager") != null) {
            Object manager = Mojos.get(mojo, "compilerManager");
            Mojos.set(mojo, "compilerManager", proxy(Mojos.field(mojo, "compilerManager").getType(), (self, method, arguments) -> {
                Object found = Mojos.invoke(method, manager, arguments);
                return method.getName().equals("getCompiler") && arguments[0].toString().startsWith("javac") ? recording(event, method.getReturnType(), found) : found;
            }));
        }
    }

    private static Object proxy(Class<?> type, InvocationHandler handler) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    /** Returns a compiler that notes the very options which the plugin has worked out. */
    private static Object recording(MojoExecutionEvent event, Class<?> type, Object compiler) {
        return proxy(type, (self, method, arguments) -> {
            if (!method.getName().matches("performCompile|compile")) {
                return Mojos.invoke(method, compiler, arguments);
            }
            Object settings = arguments[0];
            File output = new File((String) Mojos.call(settings, "getOutputLocation"));
            Map<String, Long> before = Recording.classesIn(output);
            Method commandLine = type.getMethod("createCommandLine", method.getParameterTypes());
            Json compilation = new Json().with("arguments", Mojos.texts(Mojos.invoke(commandLine, compiler, settings)))
                    .with("sources", Mojos.texts(Mojos.call(settings, "getSourceFiles"))).with("roots", Mojos.texts(Mojos.call(settings, "getSourceLocations")))
                    .with("javac", Boolean.TRUE.equals(Mojos.call(settings, "isFork")) ? Mojos.call(settings, "getExecutable") : null)
                    .with("javaHome", System.getProperty("java.home")).with("isTest", event.getExecution().getGoal().startsWith("test"));
            Object result = Mojos.invoke(method, compiler, arguments);
            Map<String, Long> made = Recording.classesIn(output);
            made.entrySet().removeAll(before.entrySet());
            Recording.add("compilation", compilation.with("classes", made));
            return result;
        });
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
    }
}
