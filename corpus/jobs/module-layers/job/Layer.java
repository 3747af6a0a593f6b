package job;

import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.Set;

public final class Layer {
    public static void main(String[] args) {
        ModuleLayer boot = ModuleLayer.boot();
        ModuleFinder plugins = ModuleFinder.of(Path.of("plugins"));
        Configuration resolved = boot.configuration().resolve(plugins, ModuleFinder.of(), Set.of("shop"));
        ModuleLayer layer = boot.defineModulesWithManyLoaders(resolved, ClassLoader.getSystemClassLoader());
        ServiceLoader.load(layer, Runnable.class).findFirst().orElseThrow().run();
    }
}
