import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes a chain of layers from descriptors that are already parsed, and looks a class up from its two ends. */
final class Layers {
    private static final int LOOKUPS = 10_000;

    private Layers() { }

    /** The arguments are what to time (make, near or far), a class, and each layer's directory. */
    public static void main(String[] args) {
        List<ModuleFinder> finders = Arrays.stream(args).skip(2).map(path -> ModuleFinder.of(Path.of(path))).toList();
        List<ModuleLayer> layers = make(finders);
        double nanoseconds;
        Object answer;
        if (args[0].equals("make")) {
            nanoseconds = Rounds.bestNanoseconds(() -> make(finders).size(), layers.size());
            answer = layers.stream().flatMap(layer -> layer.configuration().modules().stream())
                    .mapToInt(module -> module.reads().size()).sum();
        } else {
            ModuleLayer layer = layers.get(args[0].equals("near") ? 1 : layers.size() - 1);
            ClassLoader loader = layer.modules().iterator().next().getClassLoader();
            nanoseconds = Rounds.bestNanoseconds(() -> {
                int found = 0;
                for (int round = 0; round < LOOKUPS; round++) {
                    found += load(loader, args[1]).getModule().isNamed() ? 1 : 0;
                }
                return found;
            }, LOOKUPS) / (double) LOOKUPS;
            answer = '"' + load(loader, args[1]).getModule().getName() + '"';
        }
        System.out.printf("{\"%s\": {\"seconds\": %s, \"answer\": %s}}%n", args[0], nanoseconds / 1e9, answer);
    }

    private static List<ModuleLayer> make(List<ModuleFinder> finders) {
        List<ModuleLayer> layers = new ArrayList<>();
        ModuleLayer parent = ModuleLayer.boot();
        for (ModuleFinder finder : finders) {
            List<String> roots = finder.findAll().stream().map(found -> found.descriptor().name()).toList();
            Configuration resolved = parent.configuration().resolve(finder, ModuleFinder.of(), roots);
            parent = parent.defineModulesWithOneLoader(resolved, ClassLoader.getSystemClassLoader());
            layers.add(parent);
        }
        return layers;
    }

    private static Class<?> load(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name);
        } catch (ClassNotFoundException absent) {
            throw new IllegalStateException(absent);
        }
    }
}
