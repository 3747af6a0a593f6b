import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** Bundles in the framework that is on the class path. Words: name, bundles, boot delegation, system packages, parent. */
public final class Bundles implements Host.Maker {
    public Bundles() { }

    /** The answer lists the bundles that are installed, those that resolve, and their imports. */
    @Override
    public String make(String[] words) throws Exception {
        Map<String, String> settings = new HashMap<>();
        settings.put("org.osgi.framework.storage", Files.createTempDirectory(Paths.get(""), "osgi").toString());
        settings.put("org.osgi.framework.bootdelegation", words[3]);
        settings.put("org.osgi.framework.system.packages.extra", words[4]);
        settings.put("org.osgi.framework.bundle.parent", words[5]);
        // Else Felix guesses from the call stack that this class wants boot delegation.
        settings.put("felix.bootdelegation.implicit", "false");
        settings.put("osgi.context.bootdelegation", "false");
        settings.put("osgi.compatibility.bootdelegation", "false");
        settings.put("felix.service.urlhandlers", "false");
        settings.put("felix.log.level", "0");
        Framework framework = ServiceLoader.load(FrameworkFactory.class).iterator().next().newFramework(settings);
        framework.init();
        List<Bundle> bundles = new ArrayList<>();
        Set<String> lines = new TreeSet<>();
        for (String path : Host.items(words[2])) {
            try {
                bundles.add(framework.getBundleContext().installBundle("reference:" + Paths.get(path).toUri()));
            } catch (BundleException refusal) {
                lines.add(path + " refused");
            }
        }
        FrameworkWiring resolver = framework.adapt(FrameworkWiring.class);
        resolver.resolveBundles(null);
        // One bundle's conflict can make Felix give up on all that it was resolving together.
        bundles.forEach(bundle -> resolver.resolveBundles(java.util.Collections.singleton(bundle)));
        for (Bundle bundle : bundles) {
            BundleWiring wiring = bundle.adapt(BundleWiring.class);
            String name = loaderName(words[1], bundle, bundles);
            lines.add(name + (wiring == null ? " unresolved" : " resolved"));
            if (wiring != null && wiring.getClassLoader() != null) {
                Host.LOADERS.put(name, wiring.getClassLoader());
                for (BundleWire wire : wiring.getRequiredWires("osgi.wiring.package")) {
                    lines.add(name + " imports " + wire.getCapability().getAttributes().get("osgi.wiring.package")
                            + " from " + loaderName(words[1], wire.getProvider().getBundle(), bundles));
                }
            }
        }
        return String.join("; ", lines);
    }

    private static String loaderName(String framework, Bundle bundle, List<Bundle> all) {
        boolean hasHigher = all.stream().anyMatch(other -> other.getSymbolicName().equals(bundle.getSymbolicName())
                && other.getVersion().compareTo(bundle.getVersion()) > 0);
        String name = framework + "/" + bundle.getSymbolicName() + (hasHigher ? "@" + bundle.getVersion() : "");
        return bundle.getBundleId() == 0 ? "app" : name;
    }
}
