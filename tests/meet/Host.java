import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.Arrays;

/** Runs a plug-in in a URLClassLoader over a directory of jars, and a class in a loader of its own kind. */
public class Host extends ClassLoader {
    private final File directory = new File("scripts");

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            byte[] bytes = Files.readAllBytes(new File(directory, name.replace('.', '/') + ".class").toPath());
            return defineClass(name, bytes, 0, bytes.length);
        } catch (java.io.IOException absent) {
            throw new ClassNotFoundException(name);
        }
    }

    public static void main(String[] args) throws Exception {
        File[] jars = new File("plugins").listFiles();
        Arrays.sort(jars);
        URL[] urls = new URL[jars.length];
        for (int i = 0; i < jars.length; i++) {
            urls[i] = jars[i].toURI().toURL();
        }
        ((Runnable) new URLClassLoader(urls).loadClass("plugin.Task").getConstructor().newInstance()).run();
        new Host().loadClass("script.A");
        if (args.length > 1) {
            Thread.sleep(Long.MAX_VALUE);
        }
    }
}
