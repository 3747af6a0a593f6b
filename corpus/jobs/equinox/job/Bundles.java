package job;

import java.io.File;
import java.util.Map;
import java.util.ServiceLoader;
import org.osgi.framework.Bundle;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;

public final class Bundles {
    public static void main(String[] args) throws Exception {
        // The framework's threads would keep a failed JVM alive.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        FrameworkFactory factory = ServiceLoader.load(FrameworkFactory.class).iterator().next();
        Framework framework = factory.newFramework(Map.of("org.osgi.framework.storage.clean", "onFirstInit"));
        framework.init();
        Bundle shop = null;
        for (File file : new File("bundles").listFiles()) {
            Bundle bundle = framework.getBundleContext().installBundle("reference:" + file.toURI());
            shop = file.isDirectory() ? bundle : shop;
        }
        ((Runnable) shop.loadClass("shop.Work").getConstructor().newInstance()).run();
        framework.stop();
    }
}
