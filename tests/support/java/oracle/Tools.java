package oracle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Runs several of the JDK's tools in one JVM. Each command ends with the word {@code ;}. */
public final class Tools {
    private static final String SOURCES_BELOW = "/**";

    private Tools() { }

    /** Stops at the first tool that fails. */
    public static void main(String[] words) throws IOException {
        List<String> command = new ArrayList<>();
        for (String word : words) {
            if (word.equals(";")) {
                run(command);
                command.clear();
            } else if (word.endsWith(SOURCES_BELOW)) {
                Path directory = Paths.get(word.substring(0, word.length() - SOURCES_BELOW.length()));
                try (Stream<Path> files = Files.walk(directory)) {
                    files.map(Path::toString).filter(name -> name.endsWith(".java")).sorted().forEach(command::add);
                }
            } else {
                command.add(word);
            }
        }
    }

    private static void run(List<String> command) {
        ToolProvider tool = ToolProvider.findFirst(command.get(0))
                .orElseThrow(() -> new IllegalArgumentException("this JDK has no " + command.get(0)));
        String[] arguments = command.subList(1, command.size()).toArray(new String[0]);
        if (tool.run(System.out, System.err, arguments) != 0) {
            throw new IllegalStateException("failed: " + String.join(" ", command));
        }
    }
}
