package bootlayer.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/** What {@code bench --jvm} runs: it loads the classes that a file names, and runs none of their code. */
public final class LoadTimer {
    private LoadTimer() {}

    public static void main(String[] args) throws IOException {
        int loaded = 0;
        for (String name : Files.readAllLines(Paths.get(args[0]))) {
            try {
                Class.forName(name, false, ClassLoader.getSystemClassLoader());
                loaded++;
            } catch (ClassNotFoundException | LinkageError unloadable) {
                // The count shows whether each layout did the same work.
            }
        }
        System.out.println(loaded);
    }
}
