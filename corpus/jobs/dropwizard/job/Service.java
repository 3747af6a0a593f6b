package job;

import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.List;

public class Service extends Application<Configuration> {
    private int port;

    @Path("hello")
    public static class Hello {
        @GET
        @Produces("application/json")
        public List<String> get() {
            return List.of("hello");
        }
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        environment.jersey().register(Hello.class);
        environment.lifecycle().addServerLifecycleListener(server -> port = server.getURI().getPort());
    }

    public static void main(String[] args) throws Exception {
        Service service = new Service();
        service.run(args);
        int port = service.port;
        new java.net.URI("http://127.0.0.1:" + port + "/hello").toURL().openStream().transferTo(System.out);
        System.exit(0);
    }
}
