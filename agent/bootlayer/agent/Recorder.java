package bootlayer.agent;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Hears of each class as it is defined, and changes none. A thread of its own writes the whole recording anew from time
 * to time, so that a JVM which is killed leaves one too.
 */
public final class Recorder implements ClassFileTransformer, Runnable {
    private static final long SHORTEST_PAUSE_MILLIS = 200;
    private static final long LONGEST_PAUSE_MILLIS = 5000;
    /** A pause is this many times as long as the last snapshot took. */
    private static final int PAUSE_FACTOR = 8;

    private static final class Definition {
        ClassLoader loader;
        String name;
        URL codeSource;
        int size;
        boolean hasWaited;
    }

    private final Instrumentation instrumentation;
    private final File project;
    private final Path file;
    private final Locations locations;
    private final ModuleSystem modules;
    private final Loaders loaders;
    private final Map<String, Object> recording = new LinkedHashMap<>();
    private final Queue<Definition> heard = new ConcurrentLinkedQueue<>();
    private final List<Definition> unconfirmed = new ArrayList<>();
    private final Map<String, Integer> sources = new LinkedHashMap<>();
    private final Map<String, String> portable = new HashMap<>();
    private final StringBuilder classes = new StringBuilder();
    private final Thread writer;
    private final Thread hook;

    /** The options are the output directory, the project's, the way from the one to the other, and the time. */
    private Recorder(String[] options, Instrumentation instrumentation) throws IOException, ReflectiveOperationException {
        this.instrumentation = instrumentation;
        project = new File(URLDecoder.decode(options[1], "UTF-8"));
        locations = new Locations(project, Long.parseLong(options[3]));
        modules = System.getProperty("java.specification.version").startsWith("1.")
                ? new ModuleSystem()
                : (ModuleSystem) Class.forName("bootlayer.agent.Layers")
                        .getDeclaredConstructor(Instrumentation.class)
                        .newInstance(instrumentation);
        Launch launch = new Launch(modules.vmOptions(), locations);
        loaders = new Loaders(launch.classPath());
        String unique = System.currentTimeMillis() + "-" + Long.toHexString(System.nanoTime() & 0xffffff);
        file = new File(URLDecoder.decode(options[0], "UTF-8"), launch.shortName() + "-" + unique + ".json").toPath();
        recording.put("bootlayer-recording", 1);
        recording.put("project", URLDecoder.decode(options[2], "UTF-8"));
        recording.put("temporary", locations.portable(System.getProperty("java.io.tmpdir")));
        recording.put("launch", launch.toJson());
        recording.put("wildcard", Launch.mayHaveWildcard());
        // Outside the main group, an application that counts its threads does not see these.
        ThreadGroup system = Thread.currentThread().getThreadGroup().getParent();
        writer = new Thread(system, this, "bootlayer recorder");
        hook = new Thread(system, this, "bootlayer recorder at exit");
    }

    public static void start(String options, Instrumentation instrumentation) throws Exception {
        Recorder recorder = new Recorder(options.split(","), instrumentation);
        // A class that is first needed while another is being defined could not be loaded then.
        Class.forName(Definition.class.getName());
        instrumentation.addTransformer(recorder);
        Runtime.getRuntime().addShutdownHook(recorder.hook);
        recorder.writer.setDaemon(true);
        recorder.writer.start();
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        Thread thread = Thread.currentThread();
        if (loader != null && name != null && redefined == null && thread != writer && thread != hook) {
            Definition definition = new Definition();
            CodeSource source = domain == null ? null : domain.getCodeSource();
            definition.loader = loader;
            definition.name = name;
            definition.codeSource = source == null ? null : source.getLocation();
            definition.size = bytes.length;
            heard.add(definition);
        }
        return null;
    }

    @Override
    public void run() {
        try {
            long pause = SHORTEST_PAUSE_MILLIS;
            for (long idle = LONGEST_PAUSE_MILLIS; Thread.currentThread() == writer; idle += pause) {
                Thread.sleep(pause);
                pause = SHORTEST_PAUSE_MILLIS;
                // Access can be granted without a class being defined.
                if (!heard.isEmpty() || idle >= LONGEST_PAUSE_MILLIS) {
                    long started = System.nanoTime();
                    snapshot();
                    long millis = (System.nanoTime() - started) / 1_000_000;
                    pause = Math.min(Math.max(pause, PAUSE_FACTOR * millis), LONGEST_PAUSE_MILLIS);
                    idle = 0;
                }
            }
            snapshot();
        } catch (InterruptedException stopped) {
            // The snapshot at exit is still to come.
        } catch (IOException | RuntimeException | LinkageError failure) {
            instrumentation.removeTransformer(this);
            System.err.println("bootlayer: this JVM's recording is incomplete: " + failure);
        }
    }

    private synchronized void snapshot() throws IOException {
        List<Definition> definitions = new ArrayList<>(unconfirmed);
        unconfirmed.clear();
        for (Definition next = heard.poll(); next != null; next = heard.poll()) {
            definitions.add(next);
        }
        loaders.hold();
        try (Sources files = new Sources(project)) {
            Map<ClassLoader, Map<String, Class<?>>> defined = new IdentityHashMap<>();
            for (Definition definition : definitions) {
                if (!defined.containsKey(definition.loader)) {
                    defined.put(definition.loader, definedBy(definition.loader));
                }
                confirm(definition, defined.get(definition.loader).get(definition.name.replace('/', '.')), files);
            }
            List<ClassLoader> live = loaders.live();
            for (ClassLoader loader : live) {
                loaders.update(loader, instrumentation.getInitiatedClasses(loader), locations);
            }
            modules.addTo(recording, live);
        } finally {
            loaders.release();
        }
        recording.put("loaders", loaders.toJson());
        recording.put("directories", locations.directories());
        recording.put("made", locations.made());
        recording.put("sources", sources.keySet());
        recording.put("classes", new Json.Raw("[" + classes + "]"));
        Path part = Files.createDirectories(file.getParent()).resolve(file.getFileName() + ".part");
        Files.write(part, Json.write(new StringBuilder(), recording).toString().getBytes(StandardCharsets.UTF_8));
        Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private Map<String, Class<?>> definedBy(ClassLoader loader) {
        Map<String, Class<?>> defined = new HashMap<>();
        for (Class<?> type : instrumentation.getInitiatedClasses(loader)) {
            if (type.getClassLoader() == loader) {
                defined.put(type.getName(), type);
            }
        }
        return defined;
    }

    /** The JVM tells of a class before it defines it, which takes time and can fail. */
    private void confirm(Definition definition, Class<?> type, Sources files) throws IOException {
        if (type == null) {
            if (!definition.hasWaited) {
                definition.hasWaited = true;
                unconfirmed.add(definition);
            }
            return;
        }
        Loaders.Loader known = loaders.known(definition.loader);
        if (definition.loader == getClass().getClassLoader() || known != null && known.id < Loaders.APP) {
            return;
        }
        String path = files.of(definition.loader, definition.name, definition.codeSource, definition.size);
        if (path != null) {
            modules.notice(type, loaders, locations);
            String source = portable.containsKey(path) ? portable.get(path) : locations.used(path);
            portable.put(path, source);
            sources.putIfAbsent(source, sources.size());
            classes.append(classes.length() == 0 ? "[" : ",\n[").append(loaders.of(definition.loader).id);
            Json.write(classes.append(',').append(sources.get(source)).append(','), type.getName()).append(']');
        }
    }
}
