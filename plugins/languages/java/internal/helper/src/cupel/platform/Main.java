package cupel.platform;

import cupel.runtime.Json;
import cupel.runtime.Trial;

/** Runs the tests that a request's file asks for, or becomes a server that reads that file for each trial. */
public final class Main {
    private Main() {
    }

    public static void main(String[] args) {
        int status = 0;
        try {
            Json request = Json.read(args[0]);
            if (!request.text("serveAt").isEmpty()) {
                Server.serve(args[0]);
            } else {
                try (Session session = new Session(request, ClassLoader.getSystemClassLoader(), Trial.begin(request))) {
                    session.run(new Host() { });
                }
            }
        } catch (Throwable e) {
            e.printStackTrace();
            status = 1;
        }
        // As under the build, threads that tests have left don't keep the process.
        System.exit(status);
    }
}
