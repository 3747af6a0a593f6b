package bootlayer;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.jar.JarEntry;

/** The bootlayer for this machine, out of the jars that the plugin depends on. */
final class Binary {
    private Binary() {}

    static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String processor = System.getProperty("os.arch").replaceAll("amd64|x86_64", "x64").replace("aarch64", "arm64");
        return (system.startsWith("windows") ? "windows" : system.startsWith("mac") ? "macos" : system) + "-" + processor;
    }

    /** Builds that run at once each write a file of their own, and move it into place in one step. */
    static Path unpackInto(Path cache) throws IOException {
        String name = platform().startsWith("windows") ? "bootlayer.exe" : "bootlayer";
        URL resource = Binary.class.getResource(platform() + "/" + name);
        if (resource == null) {
            throw new IOException("this plugin has no bootlayer for " + platform()
                    + "; build one, and give its path as the property bootlayer.binary");
        }
        JarURLConnection connection = (JarURLConnection) resource.openConnection();
        JarEntry entry = connection.getJarEntry();
        Path binary = cache.resolve(Long.toHexString(entry.getCrc()) + "-" + entry.getSize()).resolve(name);
        if (isWhole(binary, entry)) {
            return binary;
        }
        Path part = Files.createTempFile(Files.createDirectories(binary.getParent()), name, ".part");
        try (InputStream content = connection.getInputStream()) {
            Files.copy(content, part, StandardCopyOption.REPLACE_EXISTING);
            part.toFile().setExecutable(true, false);
            Files.move(part, binary, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            // Windows does not replace a program that another build is running.
            if (!isWhole(binary, entry)) {
                throw failure;
            }
        } finally {
            Files.deleteIfExists(part);
        }
        return binary;
    }

    private static boolean isWhole(Path binary, JarEntry entry) {
        return binary.toFile().length() == entry.getSize() && Files.isExecutable(binary);
    }
}
