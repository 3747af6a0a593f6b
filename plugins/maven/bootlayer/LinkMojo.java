package bootlayer;

import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Finds the linkage errors, such as a NoSuchMethodError, that the project would meet at run time. */
@Mojo(name = "link", defaultPhase = LifecyclePhase.VERIFY, requiresDependencyResolution = ResolutionScope.TEST,
        threadSafe = true)
public final class LinkMojo extends BootlayerMojo {
    public LinkMojo() {
        super("link");
    }
}
