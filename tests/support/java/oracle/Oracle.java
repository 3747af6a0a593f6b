package oracle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes down what this JVM made of its command line.
 *
 * <p>An agent or a main class of its own would change the root modules. A system class loader on the boot
 * class path does not. It reports at shutdown, once the launcher has loaded the main class and applied the
 * manifest. It uses no lambdas, which would double the time that a launch takes.
 */
public final class Oracle extends ClassLoader implements Runnable {
    private static final boolean MODULAR = !System.getProperty("java.specification.version").startsWith("1.");

    /** The JVM passes the application loader. */
    public Oracle(ClassLoader app) {
        super(app);
        Runtime.getRuntime().addShutdownHook(new Thread(this));
    }

    /** Passes an agent's jar on. The launch must open {@code jdk.internal.loader} to unnamed modules. */
    void appendToClassPathForInstrumentation(String jar) throws ReflectiveOperationException {
        Method append = getParent().getClass().getDeclaredMethod("appendToClassPathForInstrumentation", String.class);
        append.setAccessible(true);
        append.invoke(getParent(), jar);
    }

    @Override
    public void run() {
        try {
            report(new File(System.getProperty("oracle.exchange")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void report(File exchange) throws IOException {
        List<Json> modules = MODULAR ? Modules.describeBootLayer(this) : new ArrayList<Json>();
        List<Json> classes = new ArrayList<>();
        for (String name : Files.readAllLines(new File(exchange, "classes").toPath())) {
            classes.add(load(name, getParent()));
        }
        Json report = new Json().with("modules", modules).with("classes", classes);
        Files.write(new File(exchange, "report").toPath(), report.toString().getBytes(StandardCharsets.UTF_8));
    }

    private Json load(String name, ClassLoader loader) throws IOException {
        Json row = new Json().with("name", name);
        Class<?> type;
        try {
            type = Class.forName(name, false, loader);
        } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
            return row.with("error", e.getClass().getName()).with("message", e.getMessage());
        }
        row.with("error", null).with("loader", nameOf(type.getClassLoader()));
        row.with("module", MODULAR ? Modules.nameOfModule(type) : null);
        return type.isArray() ? row : row.with("source", sourceOf(type));
    }

    /** A path or a jrt URL; null for the boot loader's classes. */
    private static String sourceOf(Class<?> type) throws IOException {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source == null) {
            return null;
        }
        URL url = source.getLocation();
        boolean isFile = url.getProtocol().equals("file");
        return isFile ? URLDecoder.decode(url.getFile().replace("+", "%2B"), "UTF-8") : url.toString();
    }

    /** The name that bootlayer gives a loader. */
    String nameOf(ClassLoader loader) {
        if (loader == null) {
            return "boot";
        }
        if (loader == getParent()) {
            return "app";
        }
        return MODULAR ? "platform" : "ext";
    }
}
