package cupel.platform;

import cupel.jvm.Contexts;
import cupel.jvm.Globals;
import cupel.jvm.Libraries;
import cupel.jvm.TrialLoader;
import cupel.runtime.Json;
import cupel.runtime.Trial;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.FutureTask;

/** The warm JVM. Each trial has a thread and a class loader of its own. */
final class Server {
    private final TrialLoader.Index index;
    /** Says that an earlier trial may have left something in a library. */
    private boolean tainted;

    private Server(TrialLoader.Index index) {
        this.index = index;
    }

    static void serve(String requestFile) throws Exception {
        Server server = new Server(new TrialLoader.Index(Json.read(requestFile).texts("classFolders")));
        Contexts.watch();
        String channel = System.getenv("CUPEL_CHANNEL");
        try (Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), Integer.parseInt(channel.split(":")[0]))) {
            socket.setTcpNoDelay(true);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
            OutputStream out = socket.getOutputStream();
            out.write((channel + "\n").getBytes(StandardCharsets.UTF_8));
            for (boolean first = true; in.readLine() != null; first = false) {
                out.write(("\0cupel {\"spent\":" + !(first || server.run(Json.read(requestFile))) + "}\n").getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    /** Runs a trial, and reports whether the JVM is fit for another. */
    private boolean run(Json request) throws Exception {
        Globals globals = new Globals();
        Trial trial = Trial.begin(request);
        try (TrialLoader loader = new TrialLoader(index); Session session = new Session(request, loader, trial)) {
            Observer observer = new Observer(request, session, loader);
            FutureTask<Void> tests = new FutureTask<>(() -> {
                session.run(observer);
                // A failure counts only if the same test passes here without the mutant.
                if (session.hasFailed() && tainted && request.is("switched")) {
                    session.write(new Json().with("recovered", session.recovers()));
                }
                return null;
            });
            Thread thread = new Thread(tests, "main");
            thread.setContextClassLoader(loader);
            thread.start();
            thread.join();
            tests.get();
            globals.runHooks(loader);
            boolean taints = session.wasExhausted() || !Libraries.keepNoState(loader);
            boolean leaks = taints && (session.hasFailed() || !observer.contexts.holdAllState(loader));
            session.write(new Json().with("bypassed", loader.wasBypassed()).with("tainted", taints).with("leaks", leaks)
                    .with("state", request.is("probe") && !leaks && !session.hasFailed() && !globals.hasNewThreads() ? observer.state.value() : ""));
            tainted |= taints;
            boolean fit = globals.restore(loader);
            trial.end();
            return fit;
        }
    }
}
