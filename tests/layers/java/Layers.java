import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Module layers. Words: name, parents, path, roots, bind, loaders, parent loader. */
public final class Layers implements Host.Maker {
    private final Map<String, ModuleLayer> layers = new HashMap<>(Map.of("boot", ModuleLayer.boot()));

    public Layers() { }

    static void addTypes(ServiceLoader<?> found, List<Class<?>> types) {
        found.stream().forEach(provider -> types.add(provider.type()));
    }

    /** The answer describes the layer's modules. */
    @Override
    public String make(String[] words) {
        List<ModuleLayer> parents = Arrays.stream(Host.items(words[2])).map(layers::get).collect(Collectors.toList());
        List<Configuration> above = parents.stream().map(ModuleLayer::configuration).collect(Collectors.toList());
        ModuleFinder finder = ModuleFinder.of(Arrays.stream(Host.items(words[3])).map(Paths::get).toArray(Path[]::new));
        List<String> roots = new ArrayList<>(Arrays.asList(Host.items(words[4])));
        if (roots.isEmpty()) {
            finder.findAll().forEach(found -> roots.add(found.descriptor().name()));
        }
        Configuration resolved = words[5].equals("true")
                ? Configuration.resolveAndBind(finder, above, ModuleFinder.of(), roots)
                : Configuration.resolve(finder, above, ModuleFinder.of(), roots);
        boolean many = words[6].equals("many");
        ModuleLayer layer = (many
                ? ModuleLayer.defineModulesWithManyLoaders(resolved, parents, Host.loader(words[7]))
                : ModuleLayer.defineModulesWithOneLoader(resolved, parents, Host.loader(words[7]))).layer();
        layers.put(words[1], layer);
        Set<String> lines = new TreeSet<>();
        for (Module module : layer.modules()) {
            Host.LOADERS.put(many ? words[1] + "/" + module.getName() : words[1], module.getClassLoader());
            String name = module.getName();
            select(module::canRead, module).forEach(other -> lines.add(name + " reads " + other));
            for (String part : module.getPackages()) {
                if (!module.isExported(part)) {
                    select(other -> module.isExported(part, other), module)
                            .forEach(other -> lines.add(name + " gives " + part + " to " + other));
                }
            }
        }
        return String.join("; ", lines);
    }

    private List<String> select(Predicate<Module> test, Module but) {
        List<String> names = new ArrayList<>();
        layers.forEach((name, layer) -> layer.modules().stream().filter(test).filter(module -> module != but)
                .forEach(module -> names.add(name + "/" + module.getName())));
        return names;
    }
}
