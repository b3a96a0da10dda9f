package cupel.compiler;

import cupel.runtime.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Drives the project's javac. Its arguments are a job, the request's file and the answer's. */
public final class Main {
    private Main() {
    }

    public static void main(String[] args) throws IOException {
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
            thrown.printStackTrace();
            System.exit(1);
        });
        Json request = Json.read(args[1]);
        List<Unit> units = new ArrayList<>();
        for (Json unit : request.list("units", Json.class)) {
            units.add(new Unit(units.size(), unit, request.text("runtime")));
        }
        Json answer = args[0].equals("weave") ? new Weaver(units, request).weave() : Plain.compile(units);
        Files.write(Paths.get(args[2]), answer.line());
        // An annotation processor may have left a thread.
        System.exit(0);
    }
}
