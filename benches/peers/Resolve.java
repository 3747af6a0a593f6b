import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.util.List;
import java.util.function.Supplier;

/** Resolves and binds every system module, from descriptors that are already parsed. */
final class Resolve {
    private Resolve() { }

    public static void main(String[] args) {
        ModuleFinder system = ModuleFinder.ofSystem();
        ModuleFinder nothing = ModuleFinder.of();
        List<String> roots = system.findAll().stream().map(found -> found.descriptor().name()).toList();
        Supplier<Configuration> resolve = () -> Configuration.empty().resolveAndBind(system, nothing, roots);
        int modules = resolve.get().modules().size();
        int reads = resolve.get().modules().stream().mapToInt(module -> module.reads().size()).sum();
        double microseconds = Rounds.bestNanoseconds(() -> resolve.get().modules().size(), modules) / 1e3;
        System.out.printf("{\"modules\": %s, \"reads\": %s, \"resolve_us\": %s}%n", modules, reads, microseconds);
    }
}
