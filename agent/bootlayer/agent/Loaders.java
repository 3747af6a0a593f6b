package bootlayer.agent;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The loaders that have defined a class from a file, and their parents. None is kept from being collected. */
final class Loaders {
    static final int APP = 2;

    /** One loader. Its id is its position: boot, platform, the application's, and then the others. */
    static final class Loader {
        final int id;
        final WeakReference<ClassLoader> loader;
        final Map<String, Object> json = new LinkedHashMap<>();
        final Set<String> path = new LinkedHashSet<>();
        /** For each package that it got from another loader: one class of it, and that loader. */
        final Map<String, Integer> delegated = new LinkedHashMap<>();
        final Set<String> delegatedPackages = new HashSet<>();

        Loader(int id, ClassLoader loader) {
            this.id = id;
            this.loader = new WeakReference<>(loader);
            json.put("path", path);
            json.put("delegated", delegated);
        }
    }

    private final List<Loader> all = new ArrayList<>();
    /** Holds them while one snapshot is taken. Their own hashCode and equals are the application's code. */
    private final Map<ClassLoader, Loader> held = new IdentityHashMap<>();

    Loaders(List<String> classPath) {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        while (app.getClass().getClassLoader() != null) {
            app = app.getClass().getClassLoader();
        }
        for (ClassLoader loader : new ClassLoader[] {null, app.getParent(), app}) {
            all.add(new Loader(all.size(), loader));
        }
        all.get(APP).path.addAll(classPath);
    }

    void hold() {
        for (Loader one : all) {
            ClassLoader loader = one.loader.get();
            if (loader != null || one.id == 0) {
                held.put(loader, one);
            }
        }
    }

    void release() {
        held.clear();
    }

    /** Those that are still there, from the application's on. */
    List<ClassLoader> live() {
        List<ClassLoader> live = new ArrayList<>();
        for (Loader one : all.subList(APP, all.size())) {
            ClassLoader loader = one.loader.get();
            if (loader != null) {
                live.add(loader);
            }
        }
        return live;
    }

    Loader known(ClassLoader loader) {
        return held.get(loader);
    }

    Loader of(ClassLoader loader) {
        Loader found = held.get(loader);
        if (found == null) {
            int parent = of(loader.getParent()).id;
            found = new Loader(all.size(), loader);
            all.add(found);
            held.put(loader, found);
            List<String> classes = new ArrayList<>();
            for (Class<?> type = loader.getClass(); type != ClassLoader.class; type = type.getSuperclass()) {
                classes.add(type.getName());
            }
            found.json.put("parent", parent);
            found.json.put("classes", classes);
            found.json.put("name", ask(loader, ClassLoader.class, "getName"));
            found.json.put("delegate", Boolean.TRUE.equals(ask(loader, loader.getClass(), "getDelegate")));
            found.json.put("overrides", overridesSearch(loader.getClass()));
        }
        return found;
    }

    /** Takes in what a loader has on its path by now, and what it has got from others. */
    void update(ClassLoader loader, Class<?>[] initiated, Locations locations) throws IOException {
        Loader one = of(loader);
        if (one.id <= APP) {
            return;
        }
        URL[] urls = loader instanceof URLClassLoader ? (URL[]) ask(loader, URLClassLoader.class, "getURLs") : null;
        for (URL url : urls == null ? new URL[0] : urls) {
            String path = Locations.pathOf(url);
            if (path != null) {
                one.path.add(locations.used(path));
            }
        }
        for (Class<?> type : initiated) {
            String name = type.getName();
            Loader definer = known(type.getClassLoader());
            if (definer != null && definer != one && !type.isArray() && !name.startsWith("java.")
                    && one.delegatedPackages.add(name.substring(0, name.lastIndexOf('.') + 1) + definer.id)) {
                one.delegated.put(name, definer.id);
            }
        }
    }

    /** What a public method without parameters gives, or null if there is none or it fails. */
    private static Object ask(ClassLoader loader, Class<?> type, String method) {
        try {
            return type.getMethod(method).invoke(loader);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError absent) {
            return null;
        }
    }

    private static boolean overridesSearch(Class<?> type) {
        try {
            for (; type.getClassLoader() != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (method.getName().equals("loadClass") || method.getName().equals("findClass")) {
                        return true;
                    }
                }
            }
            return false;
        } catch (LinkageError unknown) {
            return true;
        }
    }

    List<Object> toJson() {
        List<Object> json = new ArrayList<>();
        for (Loader one : all) {
            json.add(one.json);
        }
        return json;
    }
}
