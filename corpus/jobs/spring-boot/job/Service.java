package job;

import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Service {
    @GetMapping("/hello")
    public List<String> get() {
        return List.of("hello");
    }

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context = SpringApplication.run(Service.class, args)) {
            String port = context.getEnvironment().getProperty("local.server.port");
            new java.net.URI("http://127.0.0.1:" + port + "/hello").toURL().openStream().transferTo(System.out);
        }
    }
}
