package job;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.net.URI;
import java.util.List;
import org.glassfish.grizzly.http.server.HttpServer;
import org.glassfish.jersey.grizzly2.httpserver.GrizzlyHttpServerFactory;
import org.glassfish.jersey.server.ResourceConfig;

public class Service {
    @Path("hello")
    public static class Hello {
        @GET
        @Produces("application/json")
        public List<String> get() {
            return List.of("hello");
        }
    }

    public static void main(String[] args) throws Exception {
        HttpServer server =
                GrizzlyHttpServerFactory.createHttpServer(new URI("http://127.0.0.1:0/"), new ResourceConfig(Hello.class));
        try {
            int port = server.getListeners().iterator().next().getPort();
            new java.net.URI("http://127.0.0.1:" + port + "/hello").toURL().openStream().transferTo(System.out);
        } finally {
            server.shutdownNow();
        }
    }
}
