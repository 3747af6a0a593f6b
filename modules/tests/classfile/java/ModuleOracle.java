import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.module.*;
import java.lang.module.ModuleDescriptor.Requires;
import java.nio.file.Paths;
import java.util.*;

/** The questions of {@link Oracle} that need JDK 9. */
class ModuleOracle {
    static String read(String found, byte[] bytes) throws IOException {
        ByteArrayInputStream in = new ByteArrayInputStream(bytes);
        return describe(found.isEmpty() ? ModuleDescriptor.read(in) : ModuleDescriptor.read(in, () -> Set.of(found)));
    }

    static String find(String jar, byte[] unused) {
        try {
            return describe(ModuleFinder.of(Paths.get(jar)).findAll().iterator().next().descriptor());
        } catch (FindException e) {
            return String.valueOf(e.getCause());
        }
    }

    static String name(String name, byte[] unused) {
        try {
            ModuleDescriptor.newModule(name);
            return "";
        } catch (IllegalArgumentException e) {
            return e.getMessage();
        }
    }

    static String describe(ModuleDescriptor module) {
        List<String> lines = new ArrayList<>();
        lines.add((module.isAutomatic() ? "Automatic " : module.isOpen() ? "Open " : "Normal ") + module.name());
        module.rawVersion().ifPresent(version -> lines.add("version " + version));
        module.mainClass().ifPresent(name -> lines.add("main " + name));
        for (Requires requires : module.requires()) {
            String line = "requires " + requires.name();
            for (Requires.Modifier flag : Requires.Modifier.values()) line += " " + requires.modifiers().contains(flag);
            lines.add(line);
        }
        module.exports().forEach(e -> lines.add("exports " + e.source() + " " + String.join(",", new TreeSet<>(e.targets()))));
        module.opens().forEach(o -> lines.add("opens " + o.source() + " " + String.join(",", new TreeSet<>(o.targets()))));
        module.uses().forEach(service -> lines.add("uses " + service));
        module.provides().forEach(p -> lines.add("provides " + p.service() + " " + String.join(",", p.providers())));
        module.packages().forEach(name -> lines.add("package " + name));
        Collections.sort(lines);
        return String.join("; ", lines);
    }
}
