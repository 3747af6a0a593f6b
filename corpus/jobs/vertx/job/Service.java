package job;

import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.util.List;

public class Service {
    public static void main(String[] args) throws Exception {
        Vertx vertx = Vertx.vertx();
        try {
            Router router = Router.router(vertx);
            router.get("/hello").handler(request -> request.json(List.of("hello")));
            var listening = vertx.createHttpServer().requestHandler(router).listen(0, "127.0.0.1");
            int port = listening.toCompletionStage().toCompletableFuture().get().actualPort();
            new java.net.URI("http://127.0.0.1:" + port + "/hello").toURL().openStream().transferTo(System.out);
        } finally {
            vertx.close();
        }
    }
}
