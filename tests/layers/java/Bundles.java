import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** Bundles in Felix. Words: name, bundles, boot delegation, system packages, parent. */
public final class Bundles implements Host.Maker {
    public Bundles() { }

    /** The answer lists the bundles that are installed, those that resolve, and their imports. */
    @Override
    public String make(String[] words) throws Exception {
        Map<String, String> settings = new HashMap<>();
        settings.put("org.osgi.framework.storage", Files.createTempDirectory(Paths.get(""), "felix").toString());
        settings.put("org.osgi.framework.bootdelegation", words[3]);
        settings.put("org.osgi.framework.system.packages.extra", words[4]);
        settings.put("org.osgi.framework.bundle.parent", words[5]);
        // Else Felix guesses from the call stack that this class wants boot delegation.
        settings.put("felix.bootdelegation.implicit", "false");
        settings.put("felix.service.urlhandlers", "false");
        settings.put("felix.log.level", "0");
        Framework framework = new FrameworkFactory().newFramework(settings);
        framework.start();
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
                if (lacksProvider(bundle, framework.getBundleContext().getBundles())) {
                    return "unsound";
                }
                Host.LOADERS.put(name, wiring.getClassLoader());
                for (BundleWire wire : wiring.getRequiredWires("osgi.wiring.package")) {
                    lines.add(name + " imports " + wire.getCapability().getAttributes().get("osgi.wiring.package")
                            + " from " + loaderName(words[1], wire.getProvider().getBundle(), bundles));
                }
            }
        }
        return String.join("; ", lines);
    }

    /** Where unresolvable bundles form a circle, Felix 4 now and then resolves one of them anyway. */
    private static boolean lacksProvider(Bundle bundle, Bundle[] all) {
        List<BundleCapability> offered = new ArrayList<>();
        for (Bundle other : all) {
            if (other.adapt(BundleWiring.class) != null) {
                offered.addAll(other.adapt(BundleRevision.class).getDeclaredCapabilities(null));
            }
        }
        return bundle.adapt(BundleRevision.class).getDeclaredRequirements(null).stream().anyMatch(need ->
                need.getNamespace().startsWith("osgi.wiring.") && !need.getDirectives().containsKey("resolution")
                && offered.stream().noneMatch(one -> one.getNamespace().equals(need.getNamespace()) && need.matches(one)));
    }

    private static String loaderName(String framework, Bundle bundle, List<Bundle> all) {
        boolean hasHigher = all.stream().anyMatch(other -> other.getSymbolicName().equals(bundle.getSymbolicName())
                && other.getVersion().compareTo(bundle.getVersion()) > 0);
        String name = framework + "/" + bundle.getSymbolicName() + (hasHigher ? "@" + bundle.getVersion() : "");
        return bundle.getBundleId() == 0 ? "app" : name;
    }
}
