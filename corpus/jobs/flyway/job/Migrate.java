package job;

import org.flywaydb.core.Flyway;

public class Migrate {
    public static void main(String[] args) {
        Flyway flyway = Flyway.configure().dataSource("jdbc:h2:mem:job", "", "").locations("filesystem:.").load();
        System.out.println(flyway.migrate().migrationsExecuted);
    }
}
