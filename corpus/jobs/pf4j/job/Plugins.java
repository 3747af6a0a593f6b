package job;

import org.pf4j.DefaultPluginManager;
import org.pf4j.PluginManager;

public final class Plugins {
    public static void main(String[] args) throws Exception {
        PluginManager manager = new DefaultPluginManager();
        manager.loadPlugins();
        manager.startPlugins();
        ((Runnable) manager.getPluginClassLoader("shop").loadClass("shop.Work").getConstructor().newInstance()).run();
    }
}
