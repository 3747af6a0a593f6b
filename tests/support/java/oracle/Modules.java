package oracle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that needs the module API, which JDK 8 must never load. */
final class Modules {
    private enum Relation { READS, EXPORTS, OPENS }

    private Modules() { }

    static String nameOfModule(Class<?> type) {
        return type.getModule().getName();
    }

    static List<Json> describeBootLayer(Oracle oracle) {
        List<Module> everyone = new ArrayList<>(ModuleLayer.boot().modules());
        everyone.add(oracle.getParent().getUnnamedModule());
        List<Json> rows = new ArrayList<>();
        for (Module module : ModuleLayer.boot().modules()) {
            rows.add(describe(module, everyone).with("layer", "boot")
                    .with("loader", oracle.nameOf(module.getClassLoader())));
        }
        return rows;
    }

    private static Json describe(Module module, List<Module> everyone) {
        Map<String, List<String>> exports = new LinkedHashMap<>();
        Map<String, List<String>> opens = new LinkedHashMap<>();
        List<String> all = Collections.singletonList("*");
        for (String name : module.getPackages()) {
            exports.put(name, module.isExported(name) ? all : related(module, Relation.EXPORTS, name, everyone));
            // What is open to a module is exported to it, so most packages need no second pass.
            if (!exports.get(name).isEmpty()) {
                opens.put(name, module.isOpen(name) ? all : related(module, Relation.OPENS, name, everyone));
            }
        }
        return new Json()
                .with("name", module.getName())
                .with("version", module.getDescriptor().rawVersion().orElse(null))
                .with("automatic", module.getDescriptor().isAutomatic())
                .with("packages", module.getPackages())
                .with("reads", related(module, Relation.READS, null, everyone))
                .with("exports", withoutEmpty(exports))
                .with("opens", withoutEmpty(opens));
    }

    private static List<String> related(Module module, Relation relation, String name, List<Module> everyone) {
        List<String> targets = new ArrayList<>();
        for (Module other : everyone) {
            boolean holds = relation == Relation.READS ? module.canRead(other)
                    : relation == Relation.EXPORTS ? module.isExported(name, other) : module.isOpen(name, other);
            if (holds && other != module) {
                targets.add(other.isNamed() ? other.getName() : "ALL-UNNAMED");
            }
        }
        return targets;
    }

    private static Json withoutEmpty(Map<String, List<String>> targets) {
        Json object = new Json();
        for (Map.Entry<String, List<String>> entry : targets.entrySet()) {
            if (!entry.getValue().isEmpty()) {
                object.with(entry.getKey(), entry.getValue());
            }
        }
        return object;
    }
}
