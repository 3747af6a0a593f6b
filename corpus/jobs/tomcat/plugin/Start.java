package shop;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

@WebListener
public final class Start implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        AtomicInteger status = new AtomicInteger(1);
        // Tomcat goes on after a failure, which it logs.
        CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(() -> System.exit(status.get()));
        new Work().run();
        status.set(0);
    }
}
