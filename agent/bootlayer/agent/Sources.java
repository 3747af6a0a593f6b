package bootlayer.agent;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Tells the file that a class came from, during one snapshot. A class that was generated has none. */
final class Sources implements AutoCloseable {
    private static final String[] GENERATED = {"$$", "$Proxy", "$ByteBuddy", "$Mockito", "$Hibernate"};
    private static final int MOST_CANDIDATES = 500;
    private static final int DEEPEST_FIELD = 3;

    private final File project;
    private final Map<File, ZipFile> open = new HashMap<>();
    private final Map<ClassLoader, Set<File>> candidates = new IdentityHashMap<>();
    private final Map<String, String> paths = new HashMap<>();

    Sources(File project) {
        this.project = project;
    }

    /** The name is in internal form. {@code size} is that of the bytes that were defined. */
    String of(ClassLoader loader, String name, URL codeSource, int size) throws IOException {
        String url = String.valueOf(codeSource);
        if (!paths.containsKey(url)) {
            paths.put(url, Locations.pathOf(url));
        }
        String path = paths.get(url);
        if (path != null && !path.contains("!/")) {
            return sizeIn(new File(path), name) >= 0 ? path : null;
        }
        for (String part : GENERATED) {
            if (name.contains(part)) {
                return null;
            }
        }
        if (path != null || codeSource != null || loader.getClass().getClassLoader() == null) {
            return path;
        }
        if (!candidates.containsKey(loader)) {
            candidates.put(loader, candidatesOf(loader));
        }
        for (File candidate : candidates.get(loader)) {
            if (sizeIn(candidate, name) == size) {
                return candidate.getCanonicalPath();
            }
        }
        return null;
    }

    private long sizeIn(File root, String name) {
        if (!open.containsKey(root)) {
            try {
                open.put(root, root.isFile() ? new ZipFile(root) : null);
            } catch (IOException | IllegalArgumentException notAnArchive) {
                open.put(root, null);
            }
        }
        ZipFile jar = open.get(root);
        if (jar == null) {
            File file = new File(root, name + ".class");
            return file.isFile() ? file.length() : -1;
        }
        ZipEntry entry = jar.getEntry(name + ".class");
        return entry == null ? -1 : entry.getSize();
    }

    /** A loader that gives its classes no code source mostly has its files in its fields, or else in the project. */
    private Set<File> candidatesOf(ClassLoader loader) {
        Set<File> named = new LinkedHashSet<>();
        addFiles(loader, DEEPEST_FIELD, named);
        Object home = loader.getClass().getProtectionDomain().getCodeSource();
        // Libraries use such loaders for the code that they generate, and a search would be in vain.
        if (!String.valueOf(home).matches(".*-\\d[^/]*\\.jar.*")) {
            named.add(project);
        }
        Set<File> found = new LinkedHashSet<>();
        Deque<File> pending = new ArrayDeque<>(named);
        while (!pending.isEmpty() && found.size() < MOST_CANDIDATES) {
            File[] children = found.add(pending.peek()) ? pending.peek().listFiles() : null;
            pending.remove();
            for (File child : children == null ? new File[0] : children) {
                if (!child.getName().startsWith(".") && (child.getName().endsWith(".jar") || child.isDirectory())) {
                    pending.add(child);
                }
            }
        }
        return found;
    }

    private static void addFiles(Object value, int depth, Set<File> found) {
        if (value == null || depth < 0 || found.size() >= MOST_CANDIDATES) {
            return;
        }
        try {
            String path = value instanceof ZipFile ? ((ZipFile) value).getName()
                    : value instanceof URL || value instanceof URI ? Locations.pathOf(value)
                    : value instanceof File || value instanceof Path || value instanceof String ? value.toString()
                    : null;
            if (path != null && path.length() > 1 && new File(path).exists()) {
                found.add(new File(path).getAbsoluteFile());
            } else if (path == null) {
                for (Object part : partsOf(value)) {
                    addFiles(part instanceof ClassLoader ? null : part, depth - 1, found);
                }
            }
        } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            // The application goes on changing its objects, and a module may keep its fields closed.
        }
    }

    private static List<Object> partsOf(Object value) throws ReflectiveOperationException {
        List<Object> parts = new ArrayList<>();
        if (value instanceof Object[]) {
            parts.addAll(Arrays.asList((Object[]) value));
        } else if (value instanceof Collection && value.getClass().getClassLoader() == null) {
            parts.addAll((Collection<?>) value);
        }
        for (Class<?> type = value.getClass(); type.getClassLoader() != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                field.setAccessible(true);
                parts.add(field.get(value));
            }
        }
        return parts.subList(0, Math.min(parts.size(), MOST_CANDIDATES));
    }

    @Override
    public void close() throws IOException {
        for (ZipFile jar : open.values()) {
            if (jar != null) {
                jar.close();
            }
        }
    }
}
