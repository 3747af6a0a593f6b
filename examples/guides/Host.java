import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs the jar that it is given as a plug-in, in a loader of its own. */
public final class Host {
    private Host() {}

    public static void main(String[] args) throws Exception {
        URL[] path = {new File(args[0]).toURI().toURL()};
        try (URLClassLoader loader = new URLClassLoader("plugin", path, Host.class.getClassLoader())) {
            loader.loadClass("orders.Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }
}
