package bootlayer.agent;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;

/** What JDK 8 has in place of modules. {@code Layers} overrides it, and is loaded only on later releases. */
class ModuleSystem {
    List<String> vmOptions() throws ReflectiveOperationException {
        return ManagementFactory.getRuntimeMXBean().getInputArguments();
    }

    /** Takes note of the layer of a class that was defined. */
    void notice(Class<?> defined, Loaders loaders, Locations locations) throws IOException {}

    void addTo(Map<String, Object> recording, List<ClassLoader> loaders) {}
}
