package bootlayer.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ResolvedModule;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/** Module layers, and the access that code has granted. This class needs JDK 9. */
final class Layers extends ModuleSystem {
    /** Each loader's unnamed module is asked about every package, so not all loaders can be. */
    private static final int MOST_LOADERS_ASKED = 24;

    private final Map<ModuleLayer, Integer> ids = new WeakHashMap<>();
    private final List<Object> layers = new ArrayList<>();
    private final Set<List<Object>> grants = new LinkedHashSet<>();
    /** What options, and the defaults of old releases, give to all unnamed modules. */
    private final Set<List<Object>> givenAtStart = new HashSet<>();

    Layers(Instrumentation instrumentation) {
        ids.put(ModuleLayer.boot(), 0);
        Module base = Object.class.getModule();
        for (Module module : ModuleLayer.boot().modules()) {
            addGrants(module, getClass().getModule(), givenAtStart);
        }
        Map<String, Set<Module>> exports = Map.of("jdk.internal.misc", Set.of(getClass().getModule()));
        instrumentation.redefineModule(base, Set.of(), exports, Map.of(), Set.of(), Map.of());
    }

    /** The public way there needs java.management, which a launch may not have resolved. */
    @Override
    List<String> vmOptions() throws ReflectiveOperationException {
        Object options = Class.forName("jdk.internal.misc.VM").getMethod("getRuntimeArguments").invoke(null);
        return options == null ? List.of() : Arrays.asList((String[]) options);
    }

    @Override
    void notice(Class<?> defined, Loaders loaders, Locations locations) throws IOException {
        ModuleLayer layer = defined.getModule().getLayer();
        if (layer != null) {
            idOf(layer, loaders, locations);
        }
    }

    private int idOf(ModuleLayer layer, Loaders loaders, Locations locations) throws IOException {
        if (ids.containsKey(layer) || layer == ModuleLayer.empty()) {
            return ids.getOrDefault(layer, 0);
        }
        List<Object> parents = new ArrayList<>();
        for (ModuleLayer parent : layer.parents()) {
            parents.add(idOf(parent, loaders, locations));
        }
        List<Object> modules = new ArrayList<>();
        for (ResolvedModule module : layer.configuration().modules()) {
            URI location = module.reference().location().orElse(null);
            String path = Locations.pathOf(location);
            Map<String, Object> json = new LinkedHashMap<>();
            json.put("name", module.name());
            json.put("path", path == null ? null : locations.used(path));
            json.put("loader", loaders.of(layer.findLoader(module.name())).id);
            modules.add(json);
        }
        layers.add(Map.of("parents", parents, "modules", modules));
        ids.put(layer, layers.size());
        return layers.size();
    }

    @Override
    void addTo(Map<String, Object> recording, List<ClassLoader> loaders) {
        List<Module> all = new ArrayList<>();
        List<Module> targets = new ArrayList<>();
        for (ModuleLayer layer : new ArrayList<>(ids.keySet())) {
            for (ResolvedModule resolved : layer.configuration().modules()) {
                Module module = layer.findModule(resolved.name()).get();
                all.add(module);
                if (!String.valueOf(resolved.reference().location().orElse(null)).startsWith("jrt:")) {
                    targets.add(module);
                }
            }
        }
        for (ClassLoader loader : loaders.subList(0, Math.min(loaders.size(), MOST_LOADERS_ASKED))) {
            targets.add(loader.getUnnamedModule());
        }
        for (Module target : targets) {
            for (Module module : all) {
                addGrants(module, target, grants);
            }
            if (target.isNamed() && !target.getDescriptor().isAutomatic()) {
                addReads(target, all, targets);
            }
        }
        grants.removeAll(givenAtStart);
        recording.put("layers", layers);
        recording.put("grants", grants);
    }

    private void addGrants(Module module, Module target, Set<List<Object>> found) {
        ModuleDescriptor descriptor = module.getDescriptor();
        if (module == target || descriptor.isOpen() || descriptor.isAutomatic()) {
            return;
        }
        for (String name : descriptor.packages()) {
            boolean isOpened = module.isOpen(name, target) && !declaresOpen(descriptor, name, target);
            if (isOpened || !module.isExported(name) && module.isExported(name, target)) {
                found.add(Arrays.asList(isOpened ? "opens" : "exports", nameOf(module), name, nameOf(target)));
            }
        }
    }

    private static boolean declaresOpen(ModuleDescriptor descriptor, String name, Module target) {
        for (ModuleDescriptor.Opens opens : descriptor.opens()) {
            if (opens.source().equals(name)) {
                return !opens.isQualified() || target.isNamed() && opens.targets().contains(target.getName());
            }
        }
        return false;
    }

    private void addReads(Module reader, List<Module> all, List<Module> targets) {
        Set<String> resolved = new HashSet<>();
        for (ResolvedModule read : reader.getLayer().configuration().findModule(reader.getName()).get().reads()) {
            resolved.add(read.name());
        }
        for (List<Module> modules : List.of(all, targets)) {
            for (Module other : modules) {
                if (other != reader && reader.canRead(other) && !resolved.contains(other.getName())) {
                    grants.add(Arrays.asList("reads", nameOf(reader), "", nameOf(other)));
                }
            }
        }
    }

    /** Its layer and its name, or null for an unnamed module. */
    private List<Object> nameOf(Module module) {
        return module.isNamed() ? List.of(ids.get(module.getLayer()), module.getName()) : null;
    }
}
