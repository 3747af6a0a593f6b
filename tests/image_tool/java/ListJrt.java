import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Prints directories of this JVM's jrt file system in the layout of `image ls`. */
public class ListJrt {
    public static void main(String[] directories) throws Exception {
        for (String directory : directories) {
            try (Stream<Path> children = Files.list(FileSystems.getFileSystem(URI.create("jrt:/")).getPath(directory))) {
                for (Path child : (Iterable<Path>) children.sorted()::iterator) {
                    String end = Files.isDirectory(child) ? "/" : "";
                    if (directory.startsWith("/packages/")) {
                        end = " -> " + child.toRealPath();
                    }
                    System.out.println(child.getFileName() + end);
                }
            }
        }
    }
}
