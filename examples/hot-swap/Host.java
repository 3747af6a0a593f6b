import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;

/** Runs greeter.Greeter from the server whose base URL is given, and again after each hot swap. */
public class Host {
    public static void main(String[] args) throws IOException {
        URI base = URI.create(args[0]);
        URL events = base.resolve("api/events").toURL();
        try (var lines = new BufferedReader(new InputStreamReader(events.openStream(), StandardCharsets.UTF_8))) {
            greet(base);
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.equals("event: reload")) {
                    greet(base);
                }
            }
        }
    }

    /** A loader defines a class only once, so each generation gets a new one. */
    private static void greet(URI base) throws IOException {
        URL[] path = {base.resolve("loaders/app/").toURL()};
        try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            var greeter = (Supplier<?>) loader.loadClass("greeter.Greeter").getConstructor().newInstance();
            System.out.println(greeter.get());
        } catch (ReflectiveOperationException | LinkageError failure) {
            System.err.println("This generation does not load: " + failure);
        }
    }
}
