import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.catalina.LifecycleState;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.startup.Tomcat;

/** Web applications in a Tomcat that has no connector. Words: name, parent, path, delegate. */
public final class WebApps implements Host.Maker {
    private final Tomcat tomcat = new Tomcat();

    public WebApps() throws Exception {
        tomcat.setBaseDir(Files.createTempDirectory(Paths.get("").toAbsolutePath(), "tomcat").toString());
        tomcat.setSilent(true);
        ((StandardHost) tomcat.getHost()).setUnpackWARs(false);
        tomcat.start();
    }

    @Override
    public String make(String[] words) {
        StandardContext context = new StandardContext();
        context.setName(words[1]);
        context.setPath("/" + words[1]);
        context.setDocBase(Paths.get(words[3]).toAbsolutePath().toString());
        context.setParentClassLoader(Host.loader(words[2]));
        context.setDelegate(words[4].equals("true"));
        context.addLifecycleListener(new Tomcat.FixContextListener());
        context.setIgnoreAnnotations(true);
        tomcat.getHost().addChild(context);
        Host.LOADERS.put(words[1], context.getLoader().getClassLoader());
        return context.getState() == LifecycleState.STARTED ? "made" : context.getStateName();
    }
}
