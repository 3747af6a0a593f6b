import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the module of each class name in a file, through one map by package. */
final class Lookup {
    private static final Map<String, Module> OWNERS = new ConcurrentHashMap<>(1024);

    private Lookup() { }

    public static void main(String[] args) throws IOException {
        for (Module module : ModuleLayer.boot().modules()) {
            module.getPackages().forEach(name -> OWNERS.put(name, module));
        }
        String[] names = Files.readAllLines(Path.of(args[0])).toArray(String[]::new);
        int owned = countOwned(names);
        double nanoseconds = (double) Rounds.bestNanoseconds(() -> countOwned(names), owned) / names.length;
        System.out.printf("{\"names\": %s, \"owned\": %s, \"lookup_ns\": %s}%n", names.length, owned, nanoseconds);
    }

    private static int countOwned(String[] names) {
        int owned = 0;
        for (String name : names) {
            int dot = name.lastIndexOf('.');
            if (dot >= 0 && OWNERS.get(name.substring(0, dot)) != null) {
                owned++;
            }
        }
        return owned;
    }
}
