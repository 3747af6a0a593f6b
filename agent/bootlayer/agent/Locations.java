package bootlayer.agent;

import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Files as a recording names them, and the jars that lay beside them. */
final class Locations {
    private static final int MOST_JARS_LISTED = 5000;

    private final String project;
    private final long started;
    private final Set<String> made = new LinkedHashSet<>();
    private final String home = System.getProperty("user.home");
    private final Map<String, Object> directories = new LinkedHashMap<>();

    /** {@code started} is when the recorded command was, in milliseconds. */
    Locations(File project, long started) {
        this.project = project.getPath();
        this.started = started;
    }

    /** The path of a local URL, with "!/" inside an archive. Null for any other, which could hold a password. */
    static String pathOf(Object url) throws IOException {
        String text = String.valueOf(url);
        for (String scheme : new String[] {"reference:", "jar:", "war:"}) {
            text = text.startsWith(scheme) ? text.substring(scheme.length()) : text;
        }
        if (!text.startsWith("file:") && !text.startsWith("nested:")) {
            return null;
        }
        String path = text.substring(text.indexOf(':') + 1).replace("/!", "!/").replace("*/", "!/");
        if (new File(path.split("!/", -1)[0]).exists()) {
            return normalized(path);
        }
        try {
            return normalized(URLDecoder.decode(path.replace("+", "%2B"), "UTF-8"));
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    private static String normalized(String path) {
        String[] parts = path.replaceAll("(!?/)+$", "").split("!/", 2);
        String outer = new File(parts[0]).getAbsoluteFile().toPath().normalize().toString();
        return parts.length == 1 ? outer : outer + "!/" + parts[1];
    }

    /** The path from the project or from the home directory, if it lies within. */
    String portable(String path) {
        if (isWithin(path, project)) {
            return "${project}" + path.substring(project.length());
        }
        return isWithin(path, home) ? "${home}" + path.substring(home.length()) : path;
    }

    private static boolean isWithin(String path, String directory) {
        return directory.length() > 1 && (path.equals(directory) || path.startsWith(directory + File.separator));
    }

    /** The same for a jar that a loader uses. Its directory is listed, so that a later change can be told. */
    String used(String path) {
        File directory = new File(path).getParentFile();
        if (new File(path).lastModified() >= started) {
            made.add(portable(path));
        }
        if (path.endsWith(".jar") && directory != null && !directories.containsKey(portable(directory.getPath()))) {
            Map<String, Long> sizes = new TreeMap<>();
            File[] children = directory.listFiles();
            for (File child : children == null ? new File[0] : children) {
                if (child.getName().endsWith(".jar") && sizes.size() < MOST_JARS_LISTED) {
                    sizes.put(child.getName(), child.length());
                }
            }
            directories.put(portable(directory.getPath()), sizes);
        }
        return portable(path);
    }

    /** The files in use that the command itself wrote. */
    Set<String> made() {
        return made;
    }

    Map<String, Object> directories() {
        return directories;
    }
}
