package job;

import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

@QuarkusMain
public class Service implements QuarkusApplication {
    @Path("hello")
    public static class Hello {
        @GET
        public String get() {
            return "hello";
        }
    }

    @Override
    public int run(String... args) throws Exception {
        String port = System.getProperty("quarkus.http.port");
        new java.net.URI("http://127.0.0.1:" + port + "/hello").toURL().openStream().transferTo(System.out);
        return 0;
    }
}
