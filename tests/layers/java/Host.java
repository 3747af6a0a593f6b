import java.io.InputStream;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.ServiceLoader;

/** Makes real loaders as a script says, and prints one line for each line of the script. */
public final class Host {
    /** A kind of loader that needs more than JDK 8 has. */
    public interface Maker {
        String make(String[] words) throws Exception;
    }

    static final Map<String, ClassLoader> LOADERS = new LinkedHashMap<>();
    private static final Map<String, Maker> MAKERS = new LinkedHashMap<>();
    private static final boolean HAS_MODULES = !System.getProperty("java.version").startsWith("1.");

    private Host() { }

    public static void main(String[] args) throws Exception {
        List<String> answers = new ArrayList<>();
        for (String line : Files.readAllLines(Paths.get(args[0]))) {
            try {
                answers.add(answer(line.split("\t", -1)));
            } catch (Exception | Error thrown) {
                answers.add("throws " + String.valueOf(thrown).replace('\n', ' '));
            }
        }
        Files.write(Paths.get(args[1]), answers);
        Runtime.getRuntime().halt(0);
    }

    private static String answer(String[] words) throws Exception {
        switch (words[0]) {
            case "scene":
                MAKERS.clear();
                LOADERS.clear();
                LOADERS.put("boot", null);
                LOADERS.put(HAS_MODULES ? "platform" : "ext", Host.class.getClassLoader().getParent());
                LOADERS.put("app", Host.class.getClassLoader());
                return "made";
            case "loader":
                LOADERS.put(words[1], urlLoader(loader(words[2]), words[3], words[4].equals("child-first")));
                return "made";
            case "class":
                return describe(Class.forName(words[2], false, loader(words[1])));
            case "resource":
                return resource(loader(words[1]), words[2]);
            case "service":
                return service(loader(words[1]), words[2]);
            case "init":
                System.setProperty("initialized", "");
                Class.forName(words[2], true, loader(words[1]));
                return System.getProperty("initialized").trim();
            default:
                if (!MAKERS.containsKey(words[0])) {
                    MAKERS.put(words[0], (Maker) Class.forName(words[0]).getConstructor().newInstance());
                }
                return MAKERS.get(words[0]).make(words);
        }
    }

    static ClassLoader loader(String name) {
        if (!LOADERS.containsKey(name)) {
            throw new IllegalStateException("no loader");
        }
        return LOADERS.get(name);
    }

    static String nameOf(ClassLoader loader) {
        return LOADERS.entrySet().stream().filter(named -> named.getValue() == loader).findFirst().get().getKey();
    }

    static String[] items(String list) {
        return list.isEmpty() ? new String[0] : list.split(",");
    }

    private static ClassLoader urlLoader(ClassLoader parent, String path, boolean childFirst) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String element : items(path)) {
            urls.add(Paths.get(element).toUri().toURL());
        }
        URL[] all = urls.toArray(new URL[0]);
        return childFirst ? new ChildFirst(all, parent) : new URLClassLoader(all, parent);
    }

    /** A marked class has a method whose name says where it was put. */
    private static String describe(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        String place = source == null ? "" : place(source.getLocation());
        if (!type.getName().matches("(javax?|com[.]sun|sun|org[.]w3c)[.].*") || type.getName().contains("Marked")) {
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().startsWith("from_")) {
                    place = new String(new BigInteger(method.getName().substring(5), 16).toByteArray(),
                            StandardCharsets.UTF_8);
                }
            }
        }
        boolean sealed = type.getPackage() != null && type.getPackage().isSealed();
        String signed = type.getSigners() != null ? " signed" : "";
        return nameOf(type.getClassLoader()) + " " + place + (sealed && !place.isEmpty() ? " sealed" : "") + signed;
    }

    /** The path from the working directory, and nothing for what lies elsewhere. */
    private static String place(URL url) {
        String[] parts = url.toString().split(System.getProperty("user.dir") + "/");
        return parts.length < 2 ? "" : parts[1].replaceAll("/$", "");
    }

    private static String resource(ClassLoader loader, String name) throws Exception {
        List<String> copies = new ArrayList<>();
        for (URL url : Collections.list(loader.getResources(name))) {
            // Felix repeats a copy that two wires lead to.
            if (!url.getProtocol().equals("bundle") || !copies.contains(content(url))) {
                copies.add(content(url));
            }
        }
        URL first = loader.getResource(name);
        return (first == null ? "none" : content(first)) + " of " + String.join(" ", copies);
    }

    /** A marked resource holds the name of its place. */
    private static String content(URL url) throws Exception {
        if (url.getPath().endsWith(".class")) {
            return "class";
        }
        try (InputStream in = url.openStream(); Scanner words = new Scanner(in, "UTF-8")) {
            return words.next();
        }
    }

    private static String service(ClassLoader loader, String name) throws Exception {
        ServiceLoader<?> found = ServiceLoader.load(Class.forName(name, false, loader), loader);
        List<Class<?>> types = new ArrayList<>();
        if (HAS_MODULES) {
            Layers.addTypes(found, types);
        } else {
            found.forEach(provider -> types.add(provider.getClass()));
        }
        List<String> providers = new ArrayList<>();
        types.forEach(type -> providers.add(type.getName() + "@" + nameOf(type.getClassLoader())));
        Collections.sort(providers);
        return String.join(" ", providers);
    }

    /** The loader that plug-in hosts commonly write. */
    private static final class ChildFirst extends URLClassLoader {
        ChildFirst(URL[] urls, ClassLoader parent) {
            super(urls, parent);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            boolean isOwn = !name.startsWith("java.") && findResource(name.replace('.', '/') + ".class") != null;
            return isOwn && findLoadedClass(name) == null ? findClass(name) : super.loadClass(name, resolve);
        }

        @Override
        public URL getResource(String name) {
            return findResource(name) != null ? findResource(name) : super.getResource(name);
        }

        @Override
        public java.util.Enumeration<URL> getResources(String name) throws java.io.IOException {
            List<URL> all = Collections.list(super.getResources(name));
            Collections.rotate(all, Collections.list(findResources(name)).size());
            return Collections.enumeration(all);
        }
    }
}
