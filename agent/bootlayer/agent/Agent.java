package bootlayer.agent;

import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * What the JVM starts. The recorder gets a loader of its own, so that nothing which is opened to it is opened to the
 * application.
 */
public final class Agent {
    private Agent() {}

    public static void premain(String options, Instrumentation instrumentation) {
        try {
            URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
            Class.forName("bootlayer.agent.Recorder", true, new URLClassLoader(new URL[] {jar}, null))
                    .getMethod("start", String.class, Instrumentation.class)
                    .invoke(null, options, instrumentation);
        } catch (Exception | LinkageError failure) {
            Throwable cause = failure.getCause() == null ? failure : failure.getCause();
            System.err.println("bootlayer: this JVM is not recorded: " + cause);
        }
    }
}
