package bootlayer.agent;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** The JVM's command line. Only what is known to bear on loading is kept, so it has no secret. */
final class Launch {
    private static final String[] WITH_NAMES = {
        "--add-exports=", "--add-modules=", "--add-opens=", "--add-reads=", "--enable-native-access=",
        "--enable-preview", "--illegal-access=", "--limit-modules=", "-Djava.system.class.loader=",
        "-Djdk.util.jar.enableMultiRelease=", "-Djdk.util.jar.version=", "-Xverify:", "-noverify",
    };
    private static final String[] WITH_PATHS = {
        "--module-path=", "--upgrade-module-path=", "-Djava.endorsed.dirs=", "-Djava.ext.dirs=", "-Xbootclasspath/a:",
        "-Xbootclasspath/p:", "-Xbootclasspath:",
    };

    private final Locations locations;
    private final List<String> args = new ArrayList<>();
    private final List<String> classPath = new ArrayList<>();
    private String main = "";

    Launch(List<String> options, Locations locations) throws IOException {
        this.locations = locations;
        for (String option : options) {
            addOption(option);
        }
        String command = System.getProperty("sun.java.command", "");
        String path = System.getProperty("java.class.path", "");
        if (!path.isEmpty() && (command + " ").startsWith(path + " ") && new File(path).isFile()) {
            addJar(new File(path));
            return;
        }
        addClassPath(path);
        main = command.split(" ", 2)[0];
        if (System.getProperty("jdk.module.main") != null) {
            args.add("-m");
        }
        if (!main.isEmpty()) {
            args.add(main);
        }
    }

    private void addOption(String option) {
        for (String start : WITH_NAMES) {
            if (option.startsWith(start)) {
                args.add(option);
            }
        }
        for (String start : WITH_PATHS) {
            if (option.startsWith(start)) {
                args.add(start + portable(option.substring(start.length())));
            }
        }
        String[] parts = option.split("=", 3);
        if (parts[0].equals("--patch-module") && parts.length == 3) {
            args.add(parts[0] + "=" + parts[1] + "=" + portable(parts[2]));
        } else if (option.startsWith("-javaagent:") && !parts[0].contains("bootlayer-agent-")) {
            args.add("-javaagent:" + portable(parts[0].substring("-javaagent:".length())));
        }
    }

    private String portable(String path) {
        List<String> elements = new ArrayList<>();
        for (String element : path.split(File.pathSeparator, -1)) {
            elements.add(locations.portable(element));
        }
        return String.join(File.pathSeparator, elements);
    }

    private void addClassPath(String path) {
        if (path.isEmpty()) {
            return;
        }
        for (String element : path.split(File.pathSeparator, -1)) {
            classPath.add(locations.used(new File(element).getAbsoluteFile().toPath().normalize().toString()));
        }
        Collections.addAll(args, "-cp", String.join(File.pathSeparator, classPath));
    }

    /** Surefire and IDEs start a jar that is a mere manifest, and delete it. That one is replaced by what it names. */
    private void addJar(File file) throws IOException {
        try (JarFile jar = new JarFile(file)) {
            Attributes manifest = jar.getManifest().getMainAttributes();
            main = String.valueOf(manifest.getValue("Main-Class"));
            boolean hasClasses = false;
            for (JarEntry entry : Collections.list(jar.entries())) {
                hasClasses |= entry.getName().endsWith(".class");
            }
            if (hasClasses || manifest.getValue("Class-Path") == null || manifest.getValue("Add-Opens") != null) {
                classPath.add(locations.used(file.getAbsolutePath()));
                Collections.addAll(args, "-jar", classPath.get(0));
                return;
            }
            List<String> elements = new ArrayList<>();
            for (String url : manifest.getValue("Class-Path").trim().split(" +")) {
                elements.add(Locations.pathOf(new URL(file.toURI().toURL(), url)));
            }
            elements.removeAll(Collections.singleton(null));
            addClassPath(String.join(File.pathSeparator, elements));
            args.add(main);
        }
    }

    List<String> classPath() {
        return classPath;
    }

    /** The main class without its package, as a part of a file's name. */
    String shortName() {
        return main.isEmpty() ? "java" : main.substring(main.lastIndexOf('.') + 1).replaceAll("\\W", "_");
    }

    /** The launcher has expanded any wildcard by now. Only Linux still tells whether there was one. */
    static boolean mayHaveWildcard() throws IOException {
        File line = new File("/proc/self/cmdline");
        if (!line.exists() || String.valueOf(System.getenv("CLASSPATH")).contains("*")) {
            return true;
        }
        String words = new String(Files.readAllBytes(line.toPath()), StandardCharsets.ISO_8859_1);
        return words.contains("*") || words.contains("\0@");
    }

    Map<String, Object> toJson() {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("cwd", locations.portable(System.getProperty("user.dir")));
        json.put("jdk", locations.portable(System.getProperty("java.home")));
        json.put("release", Integer.valueOf(System.getProperty("java.specification.version").replace("1.8", "8")));
        json.put("args", args);
        json.put("variables", Collections.emptyMap());
        return json;
    }
}
